//! `next` and `pairs`, which give a table's keys by [`Rank`]. Lua's own follow a hash seed and addresses.
//!
//! A traversal sorts the keys once, into an index that remembers the key that it gave last. Keys that are removed
//! later are passed over, so only a new key outdates the index. A large table keeps its index until then, which makes
//! the next traversal cheap, and also taking its first key again and again. A small one drops it at the end.

use std::cmp::Ordering;
use std::ffi::c_int;

use mlua::{Function, Lua, Table, Value, ffi, lua_State};
use smallvec::SmallVec;

use super::internals::TableFlags;
use super::rank::Rank;
use super::{call_stock, in_runtime};

const MOST_KEYS_OF_SMALL: i64 = 8;
const NEXT_IN_REGISTRY: &str = "moonreel.next";

// The upvalues of both functions. The first is Lua's own `pairs`.
/// Each table's index, under a weak key.
const INDEXES: c_int = ffi::lua_upvalueindex(2);
/// The metatable of a list with weak values.
const WEAK_VALUES: c_int = ffi::lua_upvalueindex(3);
const BUILT_INS: c_int = ffi::lua_upvalueindex(4);
/// The string `__eq`.
const EQ: c_int = ffi::lua_upvalueindex(5);
/// Only `pairs` has this.
const NEXT: c_int = ffi::lua_upvalueindex(6);

// The stack of both.
const TABLE: c_int = 1;
const PREVIOUS: c_int = 2;
const INDEX: c_int = 3;
/// The index's list of keys, unless they are a sequence. An object that has been collected leaves a hole in it.
const KEYS: c_int = 4;

/// Makes `next` and `pairs`. `built_ins` numbers the objects that the VM was made with.
pub fn next_and_pairs(lua: &Lua, built_ins: &Table) -> mlua::Result<(Function, Function)> {
    let indexes = lua.create_table()?;
    indexes.set_metatable(Some(lua.create_table_from([("__mode", "k")])?))?;
    let weak_values = lua.create_table_from([("__mode", "v")])?;
    let stock_pairs: Function = lua.globals().raw_get("pairs")?;
    // SAFETY: each is given the upvalues that it expects.
    unsafe {
        let next = super::closure(lua, next, (&stock_pairs, &indexes, &weak_values, built_ins, "__eq"))?;
        let pairs = super::closure(lua, pairs, (stock_pairs, indexes, weak_values, built_ins, "__eq", &next))?;
        lua.set_named_registry_value(NEXT_IN_REGISTRY, &next)?;
        Ok((next, pairs))
    }
}

/// A table's keys and values, as `next` gives them.
pub fn entries_in_order(table: &Table) -> mlua::Result<impl Iterator<Item = mlua::Result<(Value, Value)>> + use<>> {
    let next: Function = table.weak_lua().upgrade().named_registry_value(NEXT_IN_REGISTRY)?;
    let table = table.clone();
    let mut previous = Value::Nil;
    Ok(std::iter::from_fn(move || match next.call::<(Value, Value)>((&table, &previous)) {
        Ok((Value::Nil, _)) => None,
        entry => Some(entry.inspect(|(key, _)| previous = key.clone())),
    }))
}

unsafe extern "C-unwind" fn next(state: *mut lua_State) -> c_int {
    // SAFETY: it is one of the closures above.
    let call = unsafe { Call::new(state) };
    // SAFETY: the slot is there.
    if unsafe { ffi::lua_type(state, PREVIOUS) } == ffi::LUA_TNIL { call.first_entry() } else { call.later_entry() }
}

unsafe extern "C-unwind" fn pairs(state: *mut lua_State) -> c_int {
    // SAFETY: it is one of the closures above, and a C function has room for its results.
    unsafe {
        ffi::lua_settop(state, 1);
        if ffi::luaL_getmetafield(state, TABLE, c"__pairs".as_ptr()) != ffi::LUA_TNIL {
            return call_stock(state);
        }
        // The index is made now, so that the loop does not meet the keys that its first pass adds.
        let call = Call::new(state);
        if !call.flags().are_keys_seen() || call.find_index().is_none() {
            call.make_index();
        }
        ffi::lua_pushvalue(state, NEXT);
        ffi::lua_pushvalue(state, TABLE);
        ffi::lua_pushnil(state);
        3
    }
}

/// Places count from 1.
struct Index {
    length: i64,
    /// Whether the keys are the numbers from 1 to `length`, which need no list.
    is_sequence: bool,
    /// The keys before this place have been removed.
    first: i64,
    /// The place of the key that was given last.
    last_given: i64,
}

/// A call of `next` or `pairs`. An error jumps over these methods, so none holds anything that needs dropping while
/// Lua may allocate. None needs more than the twenty slots that a C function has.
#[derive(Clone, Copy)]
struct Call {
    state: *mut lua_State,
}

impl Call {
    /// # Safety
    /// The running function must have the upvalues above.
    #[inline]
    unsafe fn new(state: *mut lua_State) -> Self {
        // SAFETY: a C function may check and pad its arguments.
        unsafe {
            ffi::luaL_checktype(state, TABLE, ffi::LUA_TTABLE);
            ffi::lua_settop(state, PREVIOUS);
        }
        Self { state }
    }

    #[inline]
    fn flags(self) -> TableFlags {
        // SAFETY: the table stays in its slot.
        unsafe { TableFlags::of(self.state, TABLE) }
    }

    fn first_entry(self) -> c_int {
        let are_keys_seen = self.flags().are_keys_seen();
        let known = if are_keys_seen { self.find_index() } else { None };
        let index = match known {
            Some(index) => index,
            // Having been asked twice, the table will probably be asked again.
            None if are_keys_seen && !self.push_entry_one() => self.make_index(),
            None => {
                self.drop_index();
                return if self.push_entry_one() { 2 } else { self.search_for_first() };
            }
        };
        let results = self.entry_after(index, index.first - 1);
        index.first = index.last_given;
        results
    }

    #[inline]
    fn later_entry(self) -> c_int {
        let index = match self.find_index() {
            Some(index) if self.is_previous_at(index, index.last_given) => {
                return self.entry_after(index, index.last_given);
            }
            Some(index) if self.flags().are_keys_seen() => index,
            _ => self.make_index(),
        };
        self.entry_after(index, self.place_of_previous(index))
    }

    /// Pushes the first entry after `place` that is still in the table, or nil, and returns how many values that is.
    #[inline]
    fn entry_after(self, index: &mut Index, place: i64) -> c_int {
        // SAFETY: the slots hold what their names say.
        unsafe {
            for place in place + 1..=index.length {
                self.push_key(index, place);
                let value_type = if index.is_sequence {
                    ffi::lua_rawgeti(self.state, TABLE, place)
                } else {
                    ffi::lua_pushvalue(self.state, -1);
                    ffi::lua_rawget(self.state, TABLE)
                };
                if value_type != ffi::LUA_TNIL {
                    index.last_given = place;
                    return 2;
                }
                ffi::lua_settop(self.state, KEYS);
            }
            index.last_given = index.length + 1;
            if index.length <= MOST_KEYS_OF_SMALL {
                self.drop_index();
                self.flags().clear_keys_seen();
            }
            ffi::lua_pushnil(self.state);
            1
        }
    }

    /// Pushes the entry with the key 1, which is the first of all keys, if there is one.
    fn push_entry_one(self) -> bool {
        // SAFETY: the slot holds the table.
        unsafe {
            ffi::lua_pushinteger(self.state, 1);
            ffi::lua_rawgeti(self.state, TABLE, 1) != ffi::LUA_TNIL
        }
    }

    /// Pushes the first entry, or nil, without making an index.
    fn search_for_first(self) -> c_int {
        const LEAST: c_int = 3;
        const KEY: c_int = 4;
        let state = self.state;
        let mut least = None;
        let mut count = 0;
        // SAFETY: the table is not changed meanwhile, and keeps its keys alive.
        unsafe {
            ffi::lua_settop(state, PREVIOUS);
            ffi::lua_settop(state, KEY);
            while ffi::lua_next(state, TABLE) != 0 {
                ffi::lua_settop(state, KEY);
                let rank = Rank::of(state, KEY, BUILT_INS);
                if least.is_none_or(|least| rank < least) {
                    least = Some(rank);
                    ffi::lua_copy(state, KEY, LEAST);
                }
                count += 1;
            }
            if count == 0 {
                return 1;
            }
            if count > MOST_KEYS_OF_SMALL {
                self.mark_keys_seen();
            }
            ffi::lua_pushvalue(state, LEAST);
            ffi::lua_rawget(state, TABLE);
            2
        }
    }

    #[inline]
    fn push_key(self, index: &Index, place: i64) -> c_int {
        // SAFETY: the slot holds a list, unless the keys are a sequence.
        unsafe {
            if index.is_sequence {
                ffi::lua_pushinteger(self.state, place);
                return ffi::LUA_TNUMBER;
            }
            ffi::lua_rawgeti(self.state, KEYS, place)
        }
    }

    /// It leaves a value on the stack, which is cheaper than taking it off.
    #[inline]
    fn is_previous_at(self, index: &Index, place: i64) -> bool {
        self.push_key(index, place);
        // SAFETY: the key has just been pushed.
        (1..=index.length).contains(&place) && unsafe { ffi::lua_rawequal(self.state, -1, PREVIOUS) != 0 }
    }

    /// The place of the previous key, or of the one before it if it is not in the index.
    fn place_of_previous(self, index: &Index) -> i64 {
        let rank_at = |place| {
            // SAFETY: the key is pushed just above the list, which keeps a string alive.
            unsafe {
                ffi::lua_settop(self.state, KEYS);
                let is_hole = self.push_key(index, place) == ffi::LUA_TNIL;
                (!is_hole).then(|| Rank::of(self.state, KEYS + 1, BUILT_INS))
            }
        };
        // SAFETY: the key stays in its slot.
        let previous = unsafe { Rank::of(self.state, PREVIOUS, BUILT_INS) };
        let (mut low, mut high) = (0, index.length);
        while low < high {
            let middle = (low + high + 1) / 2;
            match (middle..=high).find_map(|place| Some((place, rank_at(place)?))) {
                Some((place, rank)) if rank <= previous => low = place,
                _ => high = middle - 1,
            }
        }
        low
    }

    /// Puts the table's index and its keys in their slots, which keep the result alive.
    #[inline]
    fn find_index<'a>(self) -> Option<&'a mut Index> {
        // SAFETY: only the arguments are on the stack, and whatever `INDEXES` holds is an index.
        unsafe {
            ffi::lua_pushvalue(self.state, TABLE);
            ffi::lua_rawget(self.state, INDEXES);
            let index = ffi::lua_touserdata(self.state, INDEX).cast::<Index>().as_mut()?;
            if !index.is_sequence {
                ffi::lua_getiuservalue(self.state, INDEX, 1);
            }
            Some(index)
        }
    }

    fn drop_index(self) {
        // SAFETY: the slots hold tables.
        unsafe {
            ffi::lua_pushvalue(self.state, TABLE);
            ffi::lua_pushnil(self.state);
            ffi::lua_rawset(self.state, INDEXES);
        }
    }

    /// The table must have no index that lacks one of its keys.
    fn mark_keys_seen(self) {
        // SAFETY: the slot holds the table, and what is pushed is popped.
        unsafe {
            ffi::lua_pushvalue(self.state, EQ);
            if ffi::lua_rawget(self.state, TABLE) == ffi::LUA_TNIL {
                self.flags().set_keys_seen();
            }
            ffi::lua_pop(self.state, 1);
        }
    }

    /// As [`Self::find_index`], with a new index.
    fn make_index<'a>(self) -> &'a mut Index {
        let state = self.state;
        // In this order, the mark is true even if an allocation fails, or runs a finaliser that adds a key.
        self.drop_index();
        self.mark_keys_seen();
        // SAFETY: the new block is as large and as aligned as an `Index`, and the rest are plain uses of the stack.
        unsafe {
            ffi::lua_settop(state, PREVIOUS);
            let block = ffi::lua_newuserdatauv(state, size_of::<Index>(), 1).cast::<Index>();
            let (mut length, mut is_sequence) = (0, true);
            ffi::lua_pushnil(state);
            while ffi::lua_next(state, TABLE) != 0 {
                ffi::lua_settop(state, KEYS);
                length += 1;
                is_sequence =
                    is_sequence && ffi::lua_isinteger(state, KEYS) != 0 && ffi::lua_tointeger(state, KEYS) == length;
            }
            if !is_sequence {
                ffi::lua_createtable(state, length as c_int, 0);
                length = in_runtime(true, || self.list_keys(length as usize)) as i64;
                ffi::lua_pushvalue(state, KEYS);
                ffi::lua_setiuservalue(state, INDEX, 1);
            }
            block.write(Index { length, is_sequence, first: 1, last_given: 0 });
            ffi::lua_pushvalue(state, TABLE);
            ffi::lua_pushvalue(state, INDEX);
            ffi::lua_rawset(state, INDEXES);
            &mut *block
        }
    }

    /// Fills the list, which has room for `most`, with the keys in order, and returns how many there are.
    fn list_keys(self, most: usize) -> usize {
        const KEY: c_int = KEYS + 1;
        let state = self.state;
        let mut ranked = SmallVec::<[(Rank<'_>, i64); 16]>::with_capacity(most);
        // SAFETY: the list has its room already, so Lua allocates nothing: there is no error, and no key is collected.
        unsafe {
            ffi::lua_pushnil(state);
            while ranked.len() < most && ffi::lua_next(state, TABLE) != 0 {
                let place = ranked.len() as i64 + 1;
                ranked.push((Rank::of(state, KEY, BUILT_INS), place));
                ffi::lua_copy(state, KEY, KEY + 1);
                ffi::lua_rawseti(state, KEYS, place);
            }
            ffi::lua_settop(state, KEYS);
            ranked.sort_unstable_by(|a, b| a.0.partial_cmp(&b.0).unwrap_or(Ordering::Equal));

            // Each place takes its key from the one that `ranked` names, so the moves form cycles.
            for start in 1..=ranked.len() as i64 {
                ffi::lua_rawgeti(state, KEYS, start);
                let mut place = start;
                loop {
                    let source = std::mem::replace(&mut ranked[place as usize - 1].1, place);
                    if source == start {
                        break;
                    }
                    ffi::lua_rawgeti(state, KEYS, source);
                    ffi::lua_rawseti(state, KEYS, place);
                    place = source;
                }
                ffi::lua_rawseti(state, KEYS, place);
            }

            if ranked.last().is_some_and(|(rank, _)| rank.is_collectable()) {
                ffi::lua_pushvalue(state, WEAK_VALUES);
                ffi::lua_setmetatable(state, KEYS);
            }
        }
        ranked.len()
    }
}
