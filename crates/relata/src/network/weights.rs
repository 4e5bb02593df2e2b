//! Named tensors as safetensors files hold them, in floats or in int8 with a scale for each row and each column.

use std::collections::{BTreeMap, HashMap};

use bytes::Bytes;
use half::{bf16, f16};
use safetensors::tensor::TensorView;
use safetensors::{Dtype, SafeTensors};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::{Error, Result};

/// The layout of the files that this release writes.
const FORMAT: u32 = 1;
const HEADER_KEY: &str = "relata";
/// What the scales of an int8 matrix are called, after its own name.
const AXES: [&str; 2] = ["rows", "columns"];

/// What every file that we write says of itself, whatever its format.
#[derive(Serialize, Deserialize)]
struct Envelope<'a> {
    format: u32,
    writer: String,
    kind: String,
    /// CRC-32 of the header and of every tensor.
    checksum: u32,
    #[serde(borrow)]
    header: &'a serde_json::value::RawValue,
}

#[derive(Clone, Debug)]
struct Stored {
    dtype: Dtype,
    shape: Vec<usize>,
    data: Bytes,
}

/// A matrix that stays on the host as it was stored.
#[derive(Clone, Debug)]
pub(crate) struct Table {
    stored: Stored,
    /// Where the matrix is int8: a weight is its integer times its row's scale and its column's.
    scales: Option<[Vec<f32>; 2]>,
}

impl Table {
    pub fn width(&self) -> usize {
        self.stored.shape[self.stored.shape.len() - 1]
    }

    pub fn rows(&self) -> usize {
        self.stored.shape[..self.stored.shape.len() - 1].iter().product()
    }

    /// The integers, and the scales of the rows and of the columns, where the matrix is int8.
    pub fn int8(&self) -> Option<(&[i8], &[Vec<f32>; 2])> {
        Some((bytemuck::cast_slice(&self.stored.data), self.scales.as_ref()?))
    }

    /// The chosen rows as floats, end to end.
    pub fn select(&self, rows: impl IntoIterator<Item = usize>) -> Vec<f32> {
        let length = self.width() * self.stored.dtype.bitsize() / 8;
        let mut values = Vec::new();
        for row in rows {
            let bytes = &self.stored.data[row * length..][..length];
            match (&self.scales, self.stored.dtype) {
                (Some([rows, columns]), _) => {
                    let scale = rows[row];
                    values.extend(
                        bytes.iter().zip(columns).map(|(&byte, column)| f32::from(byte as i8) * scale * column),
                    );
                }
                (_, Dtype::F16) => {
                    values.extend(bytes.as_chunks().0.iter().map(|&half| f16::from_le_bytes(half).to_f32()))
                }
                (_, Dtype::BF16) => {
                    values.extend(bytes.as_chunks().0.iter().map(|&half| bf16::from_le_bytes(half).to_f32()))
                }
                _ => values.extend(bytes.as_chunks().0.iter().map(|&float| f32::from_le_bytes(float))),
            }
        }
        values
    }

    pub fn floats(&self) -> Vec<f32> {
        self.select(0..self.rows())
    }
}

/// The tensors of one file. Cloning shares their bytes.
#[derive(Clone, Debug, Default)]
pub(crate) struct Weights(BTreeMap<String, Stored>);

impl Weights {
    /// Reads any safetensors file, with no copy. Tensors that `rename` gives no name are left out.
    pub fn foreign(bytes: &Bytes, rename: impl Fn(&str) -> Option<String>) -> Result<Self> {
        let file = SafeTensors::deserialize(bytes)?;
        let tensors = file.iter().filter_map(|(name, view)| {
            let stored =
                Stored { dtype: view.dtype(), shape: view.shape().to_vec(), data: bytes.slice_ref(view.data()) };
            Some((rename(name)?, stored))
        });
        Ok(Self(tensors.collect()))
    }

    /// Reads and verifies a file that [`Weights::save`] wrote as this `kind`.
    pub fn open<H: DeserializeOwned>(bytes: &Bytes, kind: &'static str) -> Result<(Self, H)> {
        let (_, metadata) = SafeTensors::read_metadata(bytes)?;
        let envelope = metadata.metadata().as_ref().and_then(|keys| keys.get(HEADER_KEY));
        let envelope: Envelope =
            envelope.and_then(|json| serde_json::from_str(json).ok()).ok_or(Error::ForeignFile { kind })?;
        if envelope.format > FORMAT {
            return Err(Error::NewerFormat { found: envelope.format, supported: FORMAT, writer: envelope.writer });
        }
        let weights = Self::foreign(bytes, |name| Some(name.to_owned()))?;
        let found = weights.checksum(envelope.header.get());
        if found != envelope.checksum {
            return Err(Error::Damaged { expected: envelope.checksum, found });
        }
        let header = serde_json::from_str(envelope.header.get()).ok().filter(|_| envelope.kind == kind);
        Ok((weights, header.ok_or(Error::ForeignFile { kind })?))
    }

    pub fn save(&self, kind: &str, header: &impl Serialize) -> Result<Vec<u8>> {
        let header = &*serde_json::value::to_raw_value(header)?;
        let (writer, checksum) = (env!("CARGO_PKG_VERSION").to_owned(), self.checksum(header.get()));
        let envelope =
            serde_json::to_string(&Envelope { format: FORMAT, writer, kind: kind.to_owned(), checksum, header })?;
        let views = self
            .0
            .iter()
            .map(|(name, stored)| Ok((name, TensorView::new(stored.dtype, stored.shape.clone(), &stored.data)?)));
        let views = views.collect::<Result<Vec<_>>>()?;
        Ok(safetensors::serialize(views, Some(HashMap::from([(HEADER_KEY.to_owned(), envelope)])))?)
    }

    fn checksum(&self, header: &str) -> u32 {
        let mut hasher = crc32fast::Hasher::new();
        hasher.update(header.as_bytes());
        for (name, stored) in &self.0 {
            hasher.update(name.as_bytes());
            hasher.update(&stored.data);
        }
        hasher.finalize()
    }

    pub fn contains(&self, name: &str) -> bool {
        self.0.contains_key(name)
    }

    /// How many numbers the tensors hold.
    pub fn size(&self) -> usize {
        self.0.values().map(|stored| stored.shape.iter().product::<usize>()).sum()
    }

    /// The tensor `name`, which must have this shape.
    pub fn table(&self, name: &str, shape: &[usize]) -> Result<Table> {
        let bad = |found| Error::Tensor { name: name.to_owned(), expected: format!("{shape:?} floats"), found };
        let stored = self.0.get(name).ok_or_else(|| bad("missing".to_owned()))?.clone();
        let scales = match (stored.dtype, stored.shape == shape) {
            (Dtype::I8, true) if shape.len() == 2 => {
                let scales = |axis: usize| {
                    self.table(&format!("{name}.{}", AXES[axis]), &shape[axis..=axis]).map(|table| table.floats())
                };
                Some([scales(0)?, scales(1)?])
            }
            (Dtype::F32 | Dtype::F16 | Dtype::BF16, true) => None,
            (dtype, _) => return Err(bad(format!("{:?} of {dtype}", stored.shape))),
        };
        Ok(Table { stored, scales })
    }

    /// Stores floats exactly.
    pub fn insert(&mut self, name: &str, shape: &[usize], values: &[f32]) {
        let data = values.iter().flat_map(|value| value.to_le_bytes()).collect::<Vec<u8>>().into();
        self.0.insert(name.to_owned(), Stored { dtype: Dtype::F32, shape: shape.to_vec(), data });
    }

    /// Stores a matrix in int8. Its columns are first brought to one length. A transformer's few very large
    /// activations meet short columns, so this evens out the rounding of both.
    #[cfg(feature = "train")]
    pub fn insert_int8(&mut self, name: &str, width: usize, values: &[f32]) {
        use crate::kernel::int8::LARGEST;

        // Rounded up, so that no integer passes the largest.
        let stored = |scale: f32| bf16::from_f32(scale.max(1e-12) * 1.004);
        let length =
            |column: usize| values[column..].iter().step_by(width).map(|value| value * value).sum::<f32>().sqrt();
        let columns: Vec<bf16> = (0..width).map(length).map(stored).collect();
        let mut data = Vec::with_capacity(values.len());
        let quantise = |row: &[f32]| {
            let even = row.iter().zip(&columns).map(|(value, column)| value / column.to_f32());
            let scale = stored(even.clone().fold(0.0, |most, value| value.abs().max(most)) / LARGEST);
            data.extend(even.map(|value| (value / scale.to_f32()).round() as i8 as u8));
            scale
        };
        let rows: Vec<bf16> = values.chunks_exact(width).map(quantise).collect();
        self.0.insert(name.to_owned(), Stored { dtype: Dtype::I8, shape: vec![rows.len(), width], data: data.into() });
        for (axis, scales) in AXES.into_iter().zip([rows, columns]) {
            let data = scales.iter().flat_map(|scale| scale.to_le_bytes()).collect::<Vec<u8>>().into();
            self.0.insert(format!("{name}.{axis}"), Stored { dtype: Dtype::BF16, shape: vec![scales.len()], data });
        }
    }
}
