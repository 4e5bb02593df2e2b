//! Reads a BERT encoder in the files that Hugging Face keeps it in.

use burn::tensor::Device;
use serde_json::Value;

use super::{Bert, BertConfig, Loader, Weights};
use crate::tensors::read;
use crate::text::tokens::{Tokenizer, Vocabulary};
use crate::{Error, Result};

/// Hugging Face's parts of a name, and ours. The first match of each is replaced, in this order.
const RENAMES: [(&str, &str); 16] = [
    // Checkpoints that have a task head put the encoder under `bert`.
    ("bert.", ""),
    // The first BERT checkpoints use TensorFlow's names.
    (".gamma", ".weight"),
    (".beta", ".bias"),
    ("embeddings.word_embeddings.weight", "encoder.words"),
    ("embeddings.position_embeddings.weight", "encoder.positions"),
    ("embeddings.token_type_embeddings.weight", "encoder.segments"),
    ("embeddings.LayerNorm", "encoder.input_norm"),
    (".layer.", ".layers."),
    ("attention.self.query", "query"),
    ("attention.self.key", "key"),
    ("attention.self.value", "value"),
    ("attention.output.dense", "mix"),
    ("attention.output.LayerNorm", "mix_norm"),
    ("intermediate.dense", "expand"),
    ("output.dense", "contract"),
    ("output.LayerNorm", "output_norm"),
];

/// A pretrained encoder of `model_type` bert, to start training from.
#[derive(Clone, Debug)]
pub struct Pretrained {
    pub(crate) config: BertConfig,
    pub(crate) vocabulary: Vocabulary,
    pub(crate) weights: Weights,
}

impl Pretrained {
    /// The files that [`Pretrained::new`] takes, in its order.
    pub const FILES: [&str; 4] = ["config.json", "tokenizer_config.json", "vocab.txt", "model.safetensors"];

    /// Reads the contents of [`Pretrained::FILES`].
    pub fn new([config, tokenizer, pieces, weights]: [Vec<u8>; 4]) -> Result<Self> {
        let json =
            |bytes: &[u8], file| serde_json::from_slice::<Value>(bytes).map_err(|error| Error::from(error).at(file));
        let (config, tokenizer) = (json(&config, Self::FILES[0])?, json(&tokenizer, Self::FILES[1])?);
        for (field, supported) in
            [("model_type", "bert"), ("hidden_act", "gelu"), ("position_embedding_type", "absolute")]
        {
            if let Some(found) = config.get(field).filter(|&found| found != supported) {
                return Err(Error::wrong(field, supported, found).at(Self::FILES[0]));
            }
        }
        let pieces = String::from_utf8(pieces).map_err(|error| Error::wrong(Self::FILES[2], "UTF-8", error))?;
        let rename = |name: &str| {
            let name = RENAMES.iter().fold(name.to_owned(), |name, (theirs, ours)| name.replacen(theirs, ours, 1));
            name.starts_with("encoder.").then_some(name)
        };
        Ok(Self {
            config: serde_json::from_value(config).map_err(|error| Error::from(error).at(Self::FILES[0]))?,
            vocabulary: Vocabulary { pieces, lowercase: tokenizer["do_lower_case"].as_bool().unwrap_or(true) },
            weights: Weights::foreign(&weights.into(), rename).map_err(|error| error.at(Self::FILES[3]))?,
        })
    }

    pub(crate) fn tokenizer(&self) -> Result<Tokenizer> {
        self.config.tokenizer(&self.vocabulary)
    }

    /// The last layer's outputs for every token of one batch of texts, `[CLS]` and `[SEP]` included, end to end.
    pub async fn encode(&self, texts: &[&str], device: &crate::Device) -> Result<Vec<f32>> {
        let device: &Device = device.burn();
        let encoder = Bert::load(&Loader::new(&self.weights, device, None).at("encoder"), &self.config)?;
        let tokenizer = self.tokenizer()?;
        let mut ids = Vec::new();
        for text in texts {
            let tokens = tokenizer.tokens(text, 0..text.len())?;
            if tokens.len() > tokenizer.limit {
                return Err(Error::Limit { what: "the text", limit: tokenizer.limit, unit: "tokens" });
            }
            ids.push(tokenizer.ids(&tokens).collect::<Vec<_>>());
        }
        let lengths: Vec<usize> = ids.iter().map(Vec::len).collect();
        let context = encoder.context(encoder.embed(ids.concat()), &lengths);
        let all: Vec<Vec<usize>> = lengths.iter().map(|&length| (0..length).collect()).collect();
        read(encoder.outputs(&context, &all)).await
    }
}
