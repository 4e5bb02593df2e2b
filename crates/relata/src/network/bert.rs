//! BERT (Devlin et al. 2019) over sentences that lie end to end, so that no work goes into padding.

use std::ops::Range;
use std::sync::Arc;

use burn::module::{Module, Param};
use burn::tensor::Tensor;
use serde::{Deserialize, Serialize};

use super::layers::Norm;
use super::{Linear, Loader, Table};
use crate::kernel::{Attention, Kernel};
use crate::tensors::{end_to_end, indices, matrix};
use crate::text::tokens::{Tokenizer, Vocabulary};
use crate::{Error, Result};

/// An encoder's shape, under the names of a Hugging Face `config.json`.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[allow(missing_docs, reason = "Hugging Face documents these fields")]
pub struct BertConfig {
    pub vocab_size: usize,
    pub hidden_size: usize,
    pub num_hidden_layers: usize,
    pub num_attention_heads: usize,
    pub intermediate_size: usize,
    pub max_position_embeddings: usize,
    pub type_vocab_size: usize,
    pub layer_norm_eps: f32,
}

impl BertConfig {
    pub(crate) fn tokenizer(&self, vocabulary: &Vocabulary) -> Result<Tokenizer> {
        self.check()?;
        Tokenizer::new(vocabulary, self.vocab_size, self.max_position_embeddings)
    }

    fn check(&self) -> Result<()> {
        let sizes = [self.hidden_size, self.num_hidden_layers, self.intermediate_size, self.type_vocab_size];
        if sizes.contains(&0)
            || !self.hidden_size.is_multiple_of(self.num_attention_heads)
            || self.max_position_embeddings < 8
        {
            return Err(Error::wrong("the encoder's shape", "one that BERT can have", format!("{self:?}")));
        }
        Ok(())
    }
}

#[derive(Module, Debug)]
struct Layer {
    query: Linear,
    key: Linear,
    value: Linear,
    mix: Linear,
    mix_norm: Norm,
    expand: Linear,
    contract: Linear,
    output_norm: Norm,
}

impl Layer {
    fn load(loader: &Loader, config: &BertConfig) -> Result<Self> {
        let (width, inner) = (config.hidden_size, config.intermediate_size);
        let linear = |field, inputs, outputs| Linear::load(&loader.at(field), inputs, outputs);
        let norm = |field| Norm::load(&loader.at(field), width, config.layer_norm_eps);
        Ok(Self {
            query: linear("query", width, width)?,
            key: linear("key", width, width)?,
            value: linear("value", width, width)?,
            mix: linear("mix", width, width)?,
            mix_norm: norm("mix_norm")?,
            expand: linear("expand", width, inner)?,
            contract: linear("contract", inner, width)?,
            output_norm: norm("output_norm")?,
        })
    }

    /// The outputs for `wanted`, some or all of the rows of `all`: `[wanted, width]`.
    fn forward(&self, wanted: Tensor<2>, all: Tensor<2>, attention: Attention) -> Tensor<2> {
        let attended =
            attention.run([self.query.forward(wanted.clone()), self.key.forward(all.clone()), self.value.forward(all)]);
        let mixed = self.mix_norm.forward(self.mix.forward(attended), wanted);
        let expanded = self.expand.forward_gelu(mixed.clone());
        self.output_norm.forward(self.contract.forward_spiky(expanded), mixed)
    }
}

/// A batch after all layers but the last.
#[derive(Clone)]
pub(crate) struct Context {
    /// `[tokens, width]`.
    pub states: Tensor<2>,
    /// The rows of each sentence.
    pub sentences: Vec<Range<usize>>,
}

#[derive(Module, Debug)]
pub(crate) struct Bert {
    /// Word vectors are half of a small model. They are frozen, and stay on the host as stored.
    #[module(skip)]
    words: Arc<Table>,
    positions: Param<Tensor<2>>,
    segments: Param<Tensor<2>>,
    input_norm: Norm,
    layers: Vec<Layer>,
    heads: usize,
}

impl Bert {
    pub fn load(loader: &Loader, config: &BertConfig) -> Result<Self> {
        config.check()?;
        let (loader, width) = (loader.pretrained(), config.hidden_size);
        let layers = (0..config.num_hidden_layers).map(|index| Layer::load(&loader.at("layers").at(index), config));
        Ok(Self {
            words: Arc::new(loader.at("words").table(&[config.vocab_size, width], 0.0)?),
            positions: loader.at("positions").parameter([config.max_position_embeddings, width], 0.0)?,
            segments: loader.at("segments").parameter([config.type_vocab_size, width], 0.0)?,
            input_norm: Norm::load(&loader.at("input_norm"), width, config.layer_norm_eps)?,
            layers: layers.collect::<Result<_>>()?,
            heads: config.num_attention_heads,
        })
    }

    /// The word vectors of token ids: `[tokens, width]`.
    pub fn embed(&self, ids: impl IntoIterator<Item = u32>) -> Tensor<2> {
        let vectors = self.words.select(ids.into_iter().map(|id| id as usize));
        matrix(vectors, self.words.width(), &self.positions.val().device())
    }

    /// Runs all layers but the last on the word vectors of sentences of these lengths.
    pub fn context(&self, words: Tensor<2>, lengths: &[usize]) -> Context {
        let sentences = end_to_end(lengths.iter().copied());
        let places = indices(lengths.iter().flat_map(|&length| 0..length), &words.device());
        let places = self.positions.val().select(0, places) + self.segments.val().narrow(0, 0, 1);
        let attention = Attention { heads: self.heads, queries: sentences.clone(), keys: sentences.clone() };
        let states = self.layers[..self.layers.len() - 1]
            .iter()
            .fold(self.input_norm.forward(words, places), |states, layer| {
                layer.forward(states.clone(), states, attention.clone())
            });
        Context { states, sentences }
    }

    /// Runs the last layer for the wanted tokens of each sentence only: `[wanted, width]`.
    pub fn outputs(&self, context: &Context, wanted: &[Vec<usize>]) -> Tensor<2> {
        let rows = context
            .sentences
            .iter()
            .zip(wanted)
            .flat_map(|(rows, wanted)| wanted.iter().map(|token| rows.start + token));
        let chosen = context.states.clone().select(0, indices(rows, &context.states.device()));
        let queries = end_to_end(wanted.iter().map(Vec::len));
        let attention = Attention { heads: self.heads, queries, keys: context.sentences.clone() };
        self.layers[self.layers.len() - 1].forward(chosen, context.states.clone(), attention)
    }
}
