//! The student: one encoder pass a sentence, a few vectors a pair, and for each relation a boundary
//! that is fitted against ordinary background pairs.

mod background;
mod boundary;
mod calibration;
mod decision;
mod file;
pub(crate) mod logistic;
mod network;
mod reader;
pub(crate) mod tags;
mod task;
mod whitening;

use std::sync::Arc;

use bytes::Bytes;

pub(crate) use background::Background;
#[cfg(feature = "train")]
pub(crate) use calibration::{Calibration, Evidence, Regime};
pub(crate) use decision::{Concept, Decision, Encoded, Judge, Shot, Verdict};
pub(crate) use file::Header;
pub use file::Origin;
pub(crate) use network::Network;
#[cfg(feature = "train")]
pub(crate) use network::{WIDTH, unit_rows};
pub(crate) use reader::{Mentions, PairVector, Reader, Reading, all_pairs};
pub(crate) use task::Task;
pub(crate) use whitening::Whitening;

use crate::network::{Loader, Weights};
use crate::text::tokens::Passage;
use crate::{Device, Relation, Result};

/// A student model, ready to answer on one device.
pub(crate) struct Student {
    pub header: Header,
    pub weights: Weights,
    pub reader: Reader,
    pub background: Background,
}

impl Student {
    pub fn load(bytes: &Bytes, device: &Device) -> Result<Self> {
        let (weights, header) = Header::open(bytes)?;
        let (tokenizer, network) = rayon::join(
            || header.encoder.tokenizer(&header.vocabulary),
            || Network::load(&Loader::new(&weights, device.burn(), None), &header.encoder),
        );
        let whitening = Some(Whitening::load(&weights, device.burn())?);
        let reader = Reader { network: network?, whitening, tokenizer: tokenizer?, device: device.burn().clone() };
        Ok(Self { background: Background::load(&weights, header.background)?, header, weights, reader })
    }
}

impl Reader {
    /// Each passage's one pair, in both orders.
    pub async fn encode(&self, passages: Vec<Passage>) -> Result<Vec<Arc<Encoded>>> {
        let readings = self.read(passages, Mentions::Given).await?;
        Ok(readings.into_iter().flat_map(Reading::into_encoded).map(Arc::new).collect())
    }

    /// Each relation with the vector of its label, where it has one.
    pub async fn concepts(&self, relations: &[Relation]) -> Result<Vec<Concept>> {
        let passage = |relation: &Relation| {
            let passage = relation.label().map(|label| self.tokenizer.label(&label));
            passage
                .transpose()
                .map_err(|error| error.at(format!("the relation \"{}\"", crate::error::excerpt(&relation.name))))
        };
        let passages = relations.iter().map(passage).collect::<Result<Vec<_>>>()?;
        let mut readings = self.read(passages.iter().flatten().cloned().collect(), Mentions::Given).await?.into_iter();
        let concept = |(relation, passage): (&Relation, Option<Passage>)| {
            let label = passage.and_then(|_| readings.next()?.vectors.pop()).map(|vector| vector.views.into());
            Concept { label, symmetric: relation.symmetric }
        };
        Ok(relations.iter().zip(passages).map(concept).collect())
    }
}
