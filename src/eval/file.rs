//! A network's file: a header that gives its shape, then its weights. `docs/formats.md` has the layout.

use super::features::ROWS;
use super::guide;
use super::network::{HEADS, OUTPUTS, WIDTH, Weights};
use bytemuck::Pod;
use std::fs::File;
use std::io::{self, Read};
use std::ops::Deref;
use std::path::Path;
use std::sync::Arc;

#[cfg(target_endian = "big")]
compile_error!("the files of networks are little-endian");

/// A cache line, so that the weights after it are aligned.
const HEADER_BYTES: usize = 64;

/// Weights of one shape, and the header that names it.
pub trait Format: Pod {
    const MAGIC: &[u8; 16];
    /// The newest version. The earlier ones have the same shape.
    const VERSION: u32;
    /// The fields after the version, with the values that this release runs.
    const FIELDS: &[(&str, usize)];
    const FILE_BYTES: usize = HEADER_BYTES + size_of::<Self>();

    /// Brings weights that were read from a file up to date.
    fn upgrade(&mut self, _version: u32) {}
}

impl Format for Weights {
    const MAGIC: &[u8; 16] = b"uttt network\n\0\0\0";
    const VERSION: u32 = 2;
    const FIELDS: &[(&str, usize)] = &[
        ("number of rows", ROWS),
        ("width", WIDTH),
        ("number of heads", HEADS),
        ("number of outputs", OUTPUTS),
        ("number of tables in the move order", super::ordering::TABLES),
    ];

    /// The move order of version 1 was fitted to other features.
    fn upgrade(&mut self, version: u32) {
        if version == 1 {
            self.ordering.copy_from_slice(&Networks::built_in().proof.ordering);
        }
    }
}

impl Format for guide::Weights {
    const MAGIC: &[u8; 16] = b"uttt guide\n\0\0\0\0\0";
    const VERSION: u32 = 1;
    const FIELDS: &[(&str, usize)] = &[
        ("number of inputs", guide::inputs::INPUTS),
        ("width", guide::WIDTH),
        ("number of blocks", guide::BLOCKS),
        ("number of outputs", OUTPUTS),
    ];
}

#[repr(C, align(64))]
struct Aligned<Bytes: ?Sized>(Bytes);

static PROOF: &Aligned<[u8]> = &Aligned(*include_bytes!("../../data/network.bin"));
static PLAY: &Aligned<[u8]> = &Aligned(*include_bytes!("../../data/play-network.bin"));
static GUIDE: &Aligned<[u8]> = &Aligned(*include_bytes!("../../data/guide-network.bin"));

/// A handle to weights, which is cheap to clone.
#[derive(Clone)]
pub enum Network<W: Format = Weights> {
    BuiltIn(&'static W),
    Owned(Arc<W>),
}

impl<W: Format> Deref for Network<W> {
    type Target = W;

    #[inline(always)]
    fn deref(&self) -> &W {
        match self {
            Self::BuiltIn(weights) => weights,
            Self::Owned(weights) => weights,
        }
    }
}

impl<W: Format> From<Box<W>> for Network<W> {
    fn from(weights: Box<W>) -> Self {
        Self::Owned(weights.into())
    }
}

/// A file's version and the bytes of its weights, if they have the shape that this release runs.
fn weights_in<W: Format>(file: &[u8]) -> Result<(u32, &[u8]), String> {
    let fields = file.strip_prefix(W::MAGIC).ok_or("this is not a uttt network of that kind")?;
    let mut fields = fields.as_chunks().0.iter().map(|&bytes| u32::from_le_bytes(bytes));
    let version = fields.next().unwrap_or(W::VERSION);
    if !(1..=W::VERSION).contains(&version) {
        return Err(format!("its format version is {version}, which this release cannot read"));
    }
    for (found, &(name, expected)) in fields.zip(W::FIELDS) {
        if found as usize != expected {
            return Err(format!("its {name} is {found}, and this release needs {expected}"));
        }
    }
    if file.len() != W::FILE_BYTES {
        return Err(format!("a network of its shape has {} bytes", W::FILE_BYTES));
    }
    Ok((version, &file[HEADER_BYTES..]))
}

impl<W: Format> Network<W> {
    fn built_in(file: &'static Aligned<[u8]>) -> Self {
        let (_, weights) =
            weights_in::<W>(&file.0).expect("the networks in data/ have this release's shape");
        Self::BuiltIn(bytemuck::from_bytes(weights))
    }

    pub fn load(path: &Path) -> io::Result<Self> {
        let mut file = vec![];
        File::open(path)?.take(W::FILE_BYTES as u64 + 1).read_to_end(&mut file)?;
        let (version, bytes) = weights_in::<W>(&file)
            .map_err(|why| io::Error::new(io::ErrorKind::InvalidData, why))?;
        let mut weights: Box<W> = bytemuck::zeroed_box();
        bytemuck::bytes_of_mut(&mut *weights).copy_from_slice(bytes);
        weights.upgrade(version);
        Ok(weights.into())
    }

    /// The contents of its file.
    #[cfg(any(test, feature = "train"))]
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut file = [&W::MAGIC[..], &W::VERSION.to_le_bytes()].concat();
        file.extend(W::FIELDS.iter().flat_map(|&(_, value)| (value as u32).to_le_bytes()));
        file.resize(HEADER_BYTES, 0);
        file.extend(bytemuck::bytes_of(&**self));
        file
    }
}

/// Two small networks of one shape, trained for different jobs, and a large one.
#[derive(Clone)]
pub struct Networks {
    /// Judges whether the attacker wins, and what a proof will cost.
    pub proof: Network,
    /// Judges the expected score of a defender to move. Only its first output means anything.
    pub play: Network,
    /// Judges as the proof network does, for large subtrees.
    pub guide: Network<guide::Weights>,
}

impl Networks {
    /// The networks that ship with the program.
    pub fn built_in() -> Self {
        Self {
            proof: Network::built_in(PROOF),
            play: Network::built_in(PLAY),
            guide: Network::built_in(GUIDE),
        }
    }
}

#[test]
fn a_network_is_written_as_it_was_read() {
    assert!(Networks::built_in().proof.to_bytes() == PROOF.0);
    assert!(Networks::built_in().guide.to_bytes() == GUIDE.0);
}

/// The play network orders no moves, so its file has stayed as it was released.
#[test]
fn a_network_of_version_1_opens_with_the_built_in_move_order() {
    assert_eq!(weights_in::<Weights>(&PLAY.0).unwrap().0, 1);
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("data/play-network.bin");
    let (opened, built_in) = (Network::<Weights>::load(&path).unwrap(), Networks::built_in());
    let layers = HEADER_BYTES..HEADER_BYTES + std::mem::offset_of!(Weights, ordering);
    assert!(opened.to_bytes()[layers.clone()] == PLAY.0[layers]);
    assert!(opened.ordering == built_in.proof.ordering);
    assert!(opened.ordering != built_in.play.ordering);
}
