//! The GLB container, and buffers from it, from data URIs and from local files.

use std::borrow::Cow;
use std::cell::{Cell, OnceCell};
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use nom::Parser;
use nom::bytes::complete::take;
use nom::number::complete::le_u32;
use percent_encoding::percent_decode_str;

use super::extensions::MESHOPT;
use super::json::Json;
use super::{Checked, Within, compression};
use crate::limits::{EXPANSION, GLTF_BYTES, admit_expansion};

const BASE64: GeneralPurpose = GeneralPurpose::new(
    &base64::alphabet::STANDARD,
    GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent),
);

const GLB_HEADER: usize = 12;

type Parsed<'b, T> = nom::IResult<&'b [u8], T>;

/// A file's JSON, and its binary chunk if it is a GLB with one.
pub(super) fn unpack<'b>(
    file: &'b [u8],
    warnings: &mut Vec<String>,
) -> Checked<(&'b [u8], Option<&'b [u8]>)> {
    let Some(header) = file.strip_prefix(b"glTF") else {
        return Ok((file.strip_prefix("\u{feff}".as_bytes()).unwrap_or(file), None));
    };
    let header: Parsed<_> = (le_u32, le_u32).parse(header);
    let (_, (version, length)) = header.or(Err("the GLB header is cut short"))?;
    if version != 2 {
        return Err(format!("this is GLB version {version}, and only 2 is read"));
    }
    let sizes = format!("the GLB header says {length} bytes, but the file has {}", file.len());
    let Some(mut rest) = file.get(GLB_HEADER..length as usize) else { return Err(sizes) };
    if file.len() > length as usize {
        warnings.push(format!("{sizes}, which glTF forbids; the rest is ignored"));
    }
    let (mut text, mut binary) = (None, None);
    while !rest.is_empty() {
        let at = length as usize - rest.len();
        let (kind, content);
        (rest, (kind, content)) = chunk(rest)
            .map_err(|_| format!("the GLB chunk at byte {at} runs past the end of the file"))?;
        match kind {
            b"JSON" => text = text.or(Some(content)),
            b"BIN\0" => binary = binary.or(Some(content)),
            _ => warnings
                .push(format!("the GLB chunk at byte {at} is of an unknown type, and is ignored")),
        }
    }
    Ok((text.ok_or("the GLB has no JSON chunk")?, binary))
}

fn chunk(input: &[u8]) -> Parsed<'_, (&[u8], &[u8])> {
    let (input, length) = le_u32(input)?;
    (take(4_u8), take(length)).parse(input)
}

/// A file's buffers and their views. Each is loaded or unpacked when it is first used.
pub(super) struct Buffers<'b> {
    root: &'b Json,
    binary: Option<&'b [u8]>,
    /// Where relative URIs start.
    folder: &'b Path,
    loaded: Vec<OnceCell<Cow<'b, [u8]>>>,
    /// By view.
    unpacked: Vec<OnceCell<Vec<u8>>>,
    text_bytes: u64,
    loaded_bytes: Cell<u64>,
    /// The bytes that have been made from those.
    spent: Cell<u64>,
}

pub(super) struct View<'b> {
    pub bytes: &'b [u8],
    pub stride: Option<usize>,
}

/// What a URI stands for.
pub(super) enum Resource {
    Data(Vec<u8>),
    File(PathBuf),
}

impl<'b> Buffers<'b> {
    pub fn new(
        root: &'b Json,
        text_bytes: usize,
        binary: Option<&'b [u8]>,
        folder: &'b Path,
    ) -> Checked<Self> {
        Ok(Self {
            root,
            binary,
            folder,
            loaded: vec![OnceCell::new(); root.list("buffers")?.len()],
            unpacked: vec![OnceCell::new(); root.list("bufferViews")?.len()],
            text_bytes: text_bytes as u64,
            loaded_bytes: Cell::new(0),
            spent: Cell::new(0),
        })
    }

    /// The size of the JSON and of the buffers so far.
    pub fn stored(&self) -> u64 {
        self.text_bytes + self.loaded_bytes.get()
    }

    /// About how many bytes one step may make, before [`Self::spend`] can be told.
    pub fn room(&self) -> u64 {
        EXPANSION.get().saturating_mul(self.stored() + (1 << 20))
    }

    /// Admits bytes that are made from those of the file.
    pub fn spend(&self, bytes: usize) -> Checked<()> {
        self.spent.update(|spent| spent.saturating_add(bytes as u64));
        admit_expansion(self.spent.get(), self.stored()).map_err(|past| format!("it has {past}"))
    }

    /// Admits a view that is about to be unpacked.
    pub fn admit_unpacked(&self, bytes: usize) -> Checked<()> {
        GLTF_BYTES.admit(bytes).map_err(|past| format!("it claims {past}"))?;
        self.spend(bytes)
    }

    pub fn view(&self, index: usize) -> Checked<View<'_>> {
        let view = self.root.element("bufferViews", index)?;
        let read = || -> Checked<_> {
            let packing = view.extension(MESHOPT[0])?.or(view.extension(MESHOPT[1])?);
            let bytes = match (packing, self.unpacked[index].get()) {
                (None, _) => self.range(view)?,
                (Some(_), Some(bytes)) => &bytes[..],
                (Some(packing), None) => {
                    let bytes = compression::meshopt(packing, self.range(packing)?, self)?;
                    self.dismiss_fallback(view)?;
                    &self.unpacked[index].get_or_init(|| bytes)[..]
                }
            };
            Ok(View { bytes, stride: view.get("byteStride")? })
        };
        read().within("bufferViews", index)
    }

    pub fn locate(&self, uri: &str) -> Checked<Resource> {
        locate(uri, self.folder)
    }

    /// A packed view also says where its bytes would be for a reader that cannot unpack them.
    fn dismiss_fallback(&self, view: &Json) -> Checked<()> {
        let buffer = self.root.element("buffers", view.need("buffer")?)?;
        ["byteOffset", "byteLength"].into_iter().for_each(|key| view.dismiss(key));
        ["uri", "byteLength"].into_iter().for_each(|key| buffer.dismiss(key));
        for name in MESHOPT {
            buffer.extension(name)?.inspect(|it| it.dismiss("fallback"));
        }
        Ok(())
    }

    /// The part of a buffer that `owner` points to.
    fn range(&self, owner: &Json) -> Checked<&[u8]> {
        let (index, start) = (owner.need("buffer")?, owner.get("byteOffset")?.unwrap_or(0_usize));
        let (buffer, end) = (self.buffer(index)?, start.saturating_add(owner.need("byteLength")?));
        buffer.get(start..end).ok_or_else(|| {
            format!("it ends at byte {end}, but buffers[{index}] has {}", buffer.len())
        })
    }

    fn buffer(&self, index: usize) -> Checked<&[u8]> {
        let buffer = self.root.element("buffers", index)?;
        if let Some(bytes) = self.loaded[index].get() {
            return Ok(bytes);
        }
        let length: usize = buffer.need("byteLength").within("buffers", index)?;
        self.loaded_bytes.update(|bytes| bytes.saturating_add(length as u64));
        GLTF_BYTES.admit(self.loaded_bytes.get()).map_err(|past| format!("it claims {past}"))?;
        let bytes = content(buffer, length, self.binary.filter(|_| index == 0), self.folder);
        let bytes = bytes.within("buffers", index)?;
        Ok(self.loaded[index].get_or_init(|| bytes))
    }
}

fn content<'b>(
    buffer: &Json,
    length: usize,
    binary: Option<&'b [u8]>,
    folder: &Path,
) -> Checked<Cow<'b, [u8]>> {
    let content: Cow<[u8]> = match buffer.get::<String>("uri")? {
        None => binary.ok_or("it has no uri, and no GLB chunk holds it")?.into(),
        Some(uri) => match locate(&uri, folder)? {
            Resource::Data(bytes) => bytes.into(),
            Resource::File(path) => {
                start_of(&path, length).map_err(|it| format!("{}: {it}", path.display()))?.into()
            }
        },
    };
    match content {
        _ if content.len() < length => {
            Err(format!("its byteLength is {length}, but it has {} bytes", content.len()))
        }
        Cow::Borrowed(bytes) => Ok(bytes[..length].into()),
        Cow::Owned(mut bytes) => {
            bytes.truncate(length);
            Ok(bytes.into())
        }
    }
}

fn locate(uri: &str, folder: &Path) -> Checked<Resource> {
    if let Some((scheme, rest)) = uri.split_once(':')
        && scheme.eq_ignore_ascii_case("data")
    {
        let (_, digits) = rest.split_once(";base64,").ok_or("its data URI is not in base64")?;
        let digits: Cow<[u8]> = percent_decode_str(digits).into();
        let bytes = BASE64.decode(digits).map(Resource::Data);
        return bytes.map_err(|error| format!("its base64 is damaged: {error}"));
    }
    let name = percent_decode_str(uri).decode_utf8_lossy().replace('\\', "/");
    if name.starts_with('/') || name.split('/').next().is_some_and(|first| first.contains(':')) {
        return Err(format!("{uri:?} is no relative path, and only local files are read"));
    }
    Ok(Resource::File(folder.join(name)))
}

fn start_of(path: &Path, length: usize) -> io::Result<Vec<u8>> {
    // Opening a pipe could wait for ever.
    if !fs::metadata(path)?.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    let mut bytes = Vec::new();
    File::open(path)?.take(length as u64).read_to_end(&mut bytes)?;
    Ok(bytes)
}
