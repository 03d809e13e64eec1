//! From a file to usvg's tree, with every file that it refers to read through [`Files`].

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::{Context, Result, anyhow, ensure};
use kurbo::{Affine, Size};
use usvg::{ImageHrefResolver, ImageKind, Options, Resolvers, Tree, roxmltree};

use super::audit::audit;
use super::convert::Converter;
use super::expansion::{MAX_ELEMENTS, expanded_size};
use super::fonts::SvgFonts;
use super::notes::Notes;
use super::rasters::Rasters;
use crate::diagnostic::excerpt;
use crate::display::Item;
use crate::files::{self, Files};
use crate::text::DEFAULT_FAMILY;

const MAX_BYTES: usize = 64 << 20;
const MAX_COMPRESSED_BYTES: usize = 4 << 20;
/// How many SVG images may lie within one another.
const MAX_EMBEDDING: usize = 4;
/// usvg recurses with large frames, deeper than the caller's thread may allow.
const STACK_BYTES: usize = 64 << 20;
const GZIP: [u8; 2] = [0x1f, 0x8b];

#[derive(Debug)]
pub struct Svg {
    pub size: Size,
    /// In the SVG's own pixels, clipped to its viewport.
    pub item: Item,
    /// What the file asks for that is left out or only approximated, each as a phrase for a message.
    pub unsupported: Vec<String>,
}

impl Svg {
    /// Reads an SVG or SVGZ file.
    pub fn load(files: &Files, name: &Path) -> Result<Self> {
        let (bytes, shown) = (files.read(name)?, files.path(name).display().to_string());
        let load = || {
            let (notes, rasters) = (Notes::default(), Rasters::default());
            let (fonts, elements) = (SvgFonts::new(&notes), AtomicUsize::new(0));
            let tree =
                Loader { files, name, notes: &notes, rasters: &rasters, fonts, elements }.parse(&bytes, &shown, 0)?;
            let item = Converter::new(&notes, &rasters).tree(&tree, Affine::IDENTITY);
            let item = item.map_err(|fault| anyhow!("{shown}: {fault}"))?;
            let size = Size::new(tree.size().width().into(), tree.size().height().into());
            Ok(Self { size, item, unsupported: notes.into_list() })
        };
        std::thread::scope(|scope| {
            let thread = std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, load)?;
            thread.join().map_err(|_| anyhow!("{shown}: the SVG reader failed on this file"))?
        })
    }
}

struct Loader<'a> {
    files: &'a Files,
    name: &'a Path,
    notes: &'a Notes,
    fonts: SvgFonts<'a>,
    rasters: &'a Rasters,
    /// Counted over the document and all that it embeds.
    elements: AtomicUsize,
}

impl Loader<'_> {
    fn parse(&self, bytes: &[u8], shown: &str, embedding: usize) -> Result<Tree> {
        ensure!(embedding <= MAX_EMBEDDING, "{shown}: SVG images are nested more than {MAX_EMBEDDING} deep");
        let inflated =
            bytes.starts_with(&GZIP).then(|| inflate(bytes)).transpose().with_context(|| shown.to_owned())?;
        let bytes = inflated.as_deref().unwrap_or(bytes);
        ensure!(bytes.len() <= MAX_BYTES, "{shown}: it is larger than the limit of {} MiB", MAX_BYTES >> 20);
        let text = files::text(bytes, shown)?;
        let options = roxmltree::ParsingOptions { allow_dtd: true, ..Default::default() };
        let xml = roxmltree::Document::parse_with_options(text, options).map_err(|fault| {
            use roxmltree::Error::{NoRootNode, UnclosedRootNode, UnexpectedEndOfStream};
            let at_end = matches!(fault, NoRootNode | UnclosedRootNode | UnexpectedEndOfStream);
            let line = if at_end { text.lines().count().max(1) } else { fault.pos().row as usize };
            anyhow!("{shown}:{line}: not well-formed XML: {fault}")
        })?;
        let root = xml.root_element();
        let at = |node: roxmltree::Node| format!("{shown}:{}", xml.text_pos_at(node.range().start).row);
        let root_name = root.tag_name().name();
        ensure!(root_name == "svg", "{}: not an SVG file: it starts with <{}>", at(root), excerpt(root_name));
        let size = expanded_size(&xml, self.notes).map_err(|(node, cause)| anyhow!("{}: {cause}", at(node)))?;
        let before = self.elements.fetch_add(size, Ordering::Relaxed);
        ensure!(before + size <= MAX_ELEMENTS, "{shown}: with its images it has more than {MAX_ELEMENTS} elements");
        audit(&xml, self.notes);

        let image_href = ImageHrefResolver {
            resolve_data: Box::new(|_, data, _, _| self.noted(self.image(data, "an embedded image", embedding))),
            resolve_string: Box::new(|href, _, _| self.noted(self.linked_image(href, embedding))),
        };
        let options = Options { font_family: DEFAULT_FAMILY.to_owned(), font_size: 16.0, ..Options::default() };
        Tree::from_xmltree(&xml, &options, &Resolvers { image_href, font: &self.fonts }).map_err(|fault| match fault {
            usvg::Error::InvalidSize => anyhow!("{}: the SVG's width, height or viewBox gives it no size", at(root)),
            other => anyhow!("{}: {other}", at(root)),
        })
    }

    fn noted(&self, image: Result<ImageKind>) -> Option<ImageKind> {
        image.inspect_err(|fault| self.notes.add(format!("<image> ({fault:#})"))).ok()
    }

    fn linked_image(&self, href: &str, embedding: usize) -> Result<ImageKind> {
        let shown = excerpt(href);
        // As in browsers, which also rules out a file that shows itself.
        ensure!(embedding == 0, "{shown}: an SVG that is shown as an image cannot refer to files");
        let reference = href.trim().strip_prefix("file://").unwrap_or(href.trim());
        ensure!(!reference.contains("://"), "{shown}: only files are read, not addresses");
        let bytes = self.files.read(files::sibling(self.name, &percent_decoded(reference)))?;
        self.image(Arc::new(bytes), &shown, embedding)
    }

    fn image(&self, bytes: Arc<Vec<u8>>, shown: &str, embedding: usize) -> Result<ImageKind> {
        if bytes.starts_with(&GZIP) || files::text(&bytes, shown).is_ok_and(|text| text.trim_start().starts_with('<')) {
            return Ok(ImageKind::SVG(self.parse(&bytes, shown, embedding + 1)?));
        }
        self.rasters.stand_in(bytes, shown)
    }
}

fn inflate(bytes: &[u8]) -> Result<Vec<u8>> {
    let stated = bytes.last_chunk().map_or(0, |size| u32::from_le_bytes(*size) as usize);
    ensure!(
        bytes.len() <= MAX_COMPRESSED_BYTES && stated <= MAX_BYTES,
        "it is cut short, or larger than the limit of {} MiB compressed and {} MiB in full",
        MAX_COMPRESSED_BYTES >> 20,
        MAX_BYTES >> 20
    );
    usvg::decompress_svgz(bytes).map_err(|_| anyhow!("its gzip compression is damaged"))
}

fn percent_decoded(reference: &str) -> String {
    let mut parts = reference.split('%');
    let mut bytes = parts.next().unwrap_or_default().as_bytes().to_vec();
    for part in parts {
        match part.get(..2).and_then(|digits| u8::from_str_radix(digits, 16).ok()) {
            Some(byte) => bytes.extend([byte].iter().chain(&part.as_bytes()[2..])),
            None => bytes.extend(b"%".iter().chain(part.as_bytes())),
        }
    }
    String::from_utf8_lossy(&bytes).into_owned()
}
