-- Open files. A replay writes to copies, so a handle for writing moves between its copy and the real file.

---@type table<string, any>
local internals = ...
local raw_open, io_type, type, error, concat = io.open, io.type, type, error, table.concat
local match, sub = string.match, string.sub
local readable, writable, print_bytes = internals.readable, internals.writable, internals.write
local stdin, stdout, stderr = io.stdin, io.stdout, io.stderr

local metatable = getmetatable(stdout)
local methods = metatable.__index
local close, flush, seek, write = methods.close, methods.flush, methods.seek, methods.write

---@class moonreel.Writer
---@field name string As the scene gave it.
---@field appends boolean
---@field path string Of the file that `file` has open.
---@field file file* The handle itself, until it has moved.
---@field is_unflushed? boolean

---@type table<file*, moonreel.Writer>
local writers = setmetatable({}, { __mode = "k" })
---@type moonreel.Writer[]
local unflushed = {}

---With the scene's name for the file in its message.
---@param name string
---@param path string
---@param mode? string
---@return file*?, string?, integer?
local function open_at(name, path, mode)
  local file, problem, number = raw_open(path, mode)
  if file then return file end
  return nil, name .. sub(problem --[[@as string]], #path + 1), number
end

---@param name string
---@param mode? string
---@return file*?, string?, integer?
function io.open(name, mode)
  local access = type(mode) == "string" and (match(mode, "^([wa])%+?b*$") or match(mode, "^(r)%+b*$"))
  local path, problem, number
  if access then path, problem, number = writable(name, access) else path, problem, number = readable(name) end
  if not path then return nil, problem, number end
  local file
  file, problem, number = open_at(name, path, mode)
  if not file then return nil, problem, number end
  if access then writers[file] = { name = name, appends = access == "a", path = path, file = file } end
  return file
end

---Brings a writer to the file that this frame's writes go to.
---@param writer moonreel.Writer
---@return true?, string?, integer?
local function prepare(writer)
  local path, problem, number = writable(writer.name, writer.appends and "a" or "r")
  if not path then return nil, problem, number end
  if path ~= writer.path then
    local file
    file, problem, number = open_at(writer.name, path, writer.appends and "a+b" or "r+b")
    if not file then return nil, problem, number end
    seek(file, "set", seek(writer.file))
    writer.path, writer.file = path, file
  end
  if not writer.is_unflushed then
    writer.is_unflushed, unflushed[#unflushed + 1] = true, writer
    internals.has_unflushed_files = true
  end
  return true
end

---Called at the end of a frame.
---@return string? problem
function internals.flush_files()
  local first_problem
  for index = 1, #unflushed do
    local writer = unflushed[index]
    if io_type(writer.file) == "file" then
      local _, problem = flush(writer.file)
      first_problem = first_problem or problem and writer.name .. ": " .. problem
    end
    writer.is_unflushed, unflushed[index] = nil, nil
  end
  internals.has_unflushed_files = nil
  return first_problem
end

---@param file file*
---@return ...
function methods.write(file, ...)
  if file == stdout or file == stderr then
    print_bytes(concat { ... }, file == stderr or nil)
    return file
  end
  local writer = writers[file]
  if not writer then return write(file, ...) end
  local ok, problem, number = true, nil, nil ---@type any, string?, integer?
  if not writer.is_unflushed then ok, problem, number = prepare(writer) end
  if ok then ok, problem, number = write(writer.file, ...) end
  if ok then return file end
  return nil, problem, number
end

---@param file file*
---@return ...
function methods.flush(file)
  local writer = writers[file]
  if not writer then return flush(file) end
  local ok, problem, number = prepare(writer)
  if not ok then return nil, problem, number end
  return flush(writer.file)
end

---@param file file*
---@return ...
function methods.close(file)
  local writer = writers[file]
  if not writer then return close(file) end
  local ok, problem, number = prepare(writer)
  writers[file] = nil
  if writer.file ~= file then close(file) end
  if ok then return close(writer.file) end
  close(writer.file)
  return nil, problem, number
end

local close_handle, close_plain = methods.close, metatable.__close

---@param file file*
function metatable.__close(file)
  if writers[file] then close_handle(file) else close_plain(file) end
end

for _, name in ipairs { "read", "lines", "seek", "setvbuf" } do
  local method = methods[name]
  methods[name] = function(file, ...)
    if file == stdin and not internals.trusted then error("reading the terminal is only allowed with --trust", 2) end
    if name == "seek" and (file == stdout or file == stderr) then return nil, "cannot seek in a stream" end
    local writer = writers[file]
    return method(writer and writer.file or file, ...)
  end
end
