//! A network's file: a header that gives its shape, then its weights. `docs/formats.md` has the layout.

use super::features::ROWS;
use super::network::{HEADS, OUTPUTS, WIDTH, Weights};
use std::fs::File;
use std::io::{self, Read};
use std::ops::Deref;
use std::path::Path;
use std::sync::Arc;

#[cfg(target_endian = "big")]
compile_error!("the files of networks are little-endian");

const MAGIC: &[u8; 16] = b"uttt network\n\0\0\0";
const VERSION: u32 = 1;
/// A cache line, so that the weights after it are aligned.
const HEADER_BYTES: usize = 64;
const FILE_BYTES: usize = HEADER_BYTES + size_of::<Weights>();
/// The fields of the header after the magic, with the values that this release runs.
const FIELDS: [(&str, u32); 6] = [
    ("format version", VERSION),
    ("number of rows", ROWS as u32),
    ("width", WIDTH as u32),
    ("number of heads", HEADS as u32),
    ("number of outputs", OUTPUTS as u32),
    ("number of tables in the move order", super::ordering::TABLES as u32),
];

#[repr(C, align(64))]
struct Aligned<Bytes: ?Sized>(Bytes);

static PROOF: &Aligned<[u8]> = &Aligned(*include_bytes!("../../data/network.bin"));
static PLAY: &Aligned<[u8]> = &Aligned(*include_bytes!("../../data/play-network.bin"));

/// A handle to weights, which is cheap to clone.
#[derive(Clone)]
pub enum Network {
    BuiltIn(&'static Weights),
    Owned(Arc<Weights>),
}

impl Deref for Network {
    type Target = Weights;

    #[inline(always)]
    fn deref(&self) -> &Weights {
        match self {
            Self::BuiltIn(weights) => weights,
            Self::Owned(weights) => weights,
        }
    }
}

impl From<Box<Weights>> for Network {
    fn from(weights: Box<Weights>) -> Self {
        Self::Owned(weights.into())
    }
}

/// The bytes of a file's weights, if they have the shape that this release runs.
fn weights_in(file: &[u8]) -> Result<&[u8], String> {
    let fields = file.strip_prefix(MAGIC).ok_or("this is not a uttt network")?;
    for (&bytes, (name, expected)) in fields.as_chunks().0.iter().zip(FIELDS) {
        let found = u32::from_le_bytes(bytes);
        if found != expected {
            return Err(format!("its {name} is {found}, and this release needs {expected}"));
        }
    }
    if file.len() != FILE_BYTES {
        return Err(format!("a network of its shape has {FILE_BYTES} bytes"));
    }
    Ok(&file[HEADER_BYTES..])
}

impl Network {
    fn built_in(file: &'static Aligned<[u8]>) -> Self {
        let weights = weights_in(&file.0).expect("the networks in data/ have this release's shape");
        Self::BuiltIn(bytemuck::from_bytes(weights))
    }

    pub fn load(path: &Path) -> io::Result<Self> {
        let mut file = vec![];
        File::open(path)?.take(FILE_BYTES as u64 + 1).read_to_end(&mut file)?;
        let bytes =
            weights_in(&file).map_err(|why| io::Error::new(io::ErrorKind::InvalidData, why))?;
        let mut weights: Box<Weights> = bytemuck::zeroed_box();
        bytemuck::bytes_of_mut(&mut *weights).copy_from_slice(bytes);
        Ok(weights.into())
    }

    /// The contents of its file.
    #[cfg(any(test, feature = "train"))]
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut file = MAGIC.to_vec();
        file.extend(FIELDS.iter().flat_map(|(_, value)| value.to_le_bytes()));
        file.resize(HEADER_BYTES, 0);
        file.extend(bytemuck::bytes_of(&**self));
        file
    }
}

/// Two networks of one shape, trained for different jobs.
#[derive(Clone)]
pub struct Networks {
    /// Judges whether the attacker wins, and what a proof will cost.
    pub proof: Network,
    /// Judges the expected score of a defender to move. Only its first output means anything.
    pub play: Network,
}

impl Networks {
    /// The networks that ship with the program.
    pub fn built_in() -> Self {
        Self { proof: Network::built_in(PROOF), play: Network::built_in(PLAY) }
    }
}

#[test]
fn a_network_is_written_as_it_was_read() {
    assert!(Networks::built_in().proof.to_bytes() == PROOF.0);
}
