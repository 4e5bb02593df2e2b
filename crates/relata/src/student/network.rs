//! The student's layers: one encoder pass a sentence, then tags for its tokens and vectors for its pairs.

use std::ops::Range;

use burn::module::{Module, Param};
use burn::tensor::Tensor;

use super::tags;
use crate::Result;
use crate::kernel::{Attention, Kernel, MeanPool};
use crate::network::{Bert, BertConfig, Context, Linear, Loader};
use crate::tensors::{end_to_end, indices};
use crate::text::tokens::{Case, Passage, Tokenizer};

/// The width of one view of a pair.
const VIEW: usize = 128;
/// The views: the learned pair vector, the head, the tail and the words between.
const VIEWS: usize = 4;
/// The length of a pair's vector.
pub(crate) const WIDTH: usize = VIEWS * VIEW;
const HIDDEN: usize = 256;
const READER_HEADS: usize = 4;
/// The gaps, in tokens, at which a pair's layout changes.
const GAPS: [usize; 9] = [1, 2, 3, 5, 7, 10, 15, 22, 35];
/// Each gap in both orders, then overlapping mentions in both orders, then a label.
const LAYOUTS: usize = 2 * (GAPS.len() + 2) + 1;

#[derive(Module, Debug)]
pub(crate) struct Network {
    encoder: Bert,
    cases: Param<Tensor<2>>,
    tag_hidden: Linear,
    tag_output: Linear,
    head: Linear,
    tail: Linear,
    between: Linear,
    layouts: Param<Tensor<2>>,
    head_query: Linear,
    tail_query: Linear,
    reader_key: Linear,
    reader_value: Linear,
    pair_hidden: Linear,
    pair_output: Linear,
}

/// Which rows each part of a batch's pairs takes.
#[derive(Default)]
struct Plan {
    /// For each sentence, its tokens that lie in some mention.
    wanted: Vec<Vec<usize>>,
    /// Each mention's rows among the wanted tokens.
    mentions: Vec<Range<usize>>,
    heads: Vec<usize>,
    tails: Vec<usize>,
    /// For each pair, the rows of the context between its mentions.
    between: Vec<Range<usize>>,
    layouts: Vec<usize>,
}

impl Plan {
    fn new(passages: &[Passage], context: &Context) -> Self {
        let mut plan = Self::default();
        let mut rows = 0;
        for (passage, sentence) in passages.iter().zip(&context.sentences) {
            // A passage's first token comes after [CLS].
            let mut wanted: Vec<usize> = passage.mentions.iter().cloned().flatten().map(|token| token + 1).collect();
            wanted.sort_unstable();
            wanted.dedup();
            for &(head, tail) in &passage.pairs {
                let (between, layout) = layout(&passage.mentions, head, tail);
                plan.heads.push(plan.mentions.len() + head);
                plan.tails.push(plan.mentions.len() + tail);
                plan.between.push(sentence.start + 1 + between.start..sentence.start + 1 + between.end);
                plan.layouts.push(layout);
            }
            let row = |token: usize| rows + wanted.partition_point(|&wanted| wanted <= token);
            plan.mentions.extend(passage.mentions.iter().map(|mention| row(mention.start)..row(mention.end)));
            rows += wanted.len();
            plan.wanted.push(wanted);
        }
        plan
    }
}

/// The tokens between two mentions, and the number of their layout.
fn layout(mentions: &[Range<usize>], head: usize, tail: usize) -> (Range<usize>, usize) {
    if head == tail {
        return (mentions[head].clone(), LAYOUTS - 1);
    }
    let (head, tail) = (&mentions[head], &mentions[tail]);
    let (start, end) = (head.end.min(tail.end), head.start.max(tail.start));
    let gap = end.checked_sub(start).map_or(GAPS.len() + 1, |gap| GAPS.partition_point(|&edge| edge <= gap));
    (start..end.max(start), 2 * gap + usize::from((head.start, head.end) > (tail.start, tail.end)))
}

impl Network {
    pub fn load(loader: &Loader, config: &BertConfig) -> Result<Self> {
        let width = config.hidden_size;
        let linear = |field, inputs, outputs| Linear::load(&loader.at(field), inputs, outputs);
        Ok(Self {
            encoder: Bert::load(&loader.at("encoder"), config)?,
            cases: loader.at("cases").parameter([Case::COUNT, width], 0.0)?,
            tag_hidden: linear("tag_hidden", width, VIEW)?,
            tag_output: linear("tag_output", VIEW, tags::COUNT)?,
            head: linear("head", width, VIEW)?,
            tail: linear("tail", width, VIEW)?,
            between: linear("between", width, VIEW)?,
            layouts: loader.at("layouts").parameter([LAYOUTS, 2 * VIEW], 0.1)?,
            head_query: linear("head_query", width, VIEW)?,
            tail_query: linear("tail_query", width, VIEW)?,
            reader_key: linear("reader_key", width, VIEW)?,
            reader_value: linear("reader_value", width, VIEW)?,
            pair_hidden: linear("pair_hidden", 2 * width + 4 * VIEW, HIDDEN)?,
            pair_output: linear("pair_output", HIDDEN, VIEW + 1)?,
        })
    }

    /// The encoder's pass over the passages' tokens, up to its last layer.
    pub fn context(&self, tokenizer: &Tokenizer, passages: &[Passage]) -> Context {
        let words = self.encoder.embed(passages.iter().flat_map(|passage| tokenizer.ids(&passage.tokens)));
        let cases = passages.iter().flat_map(|passage| {
            let cases = passage.tokens.iter().map(|token| token.case);
            [Case::Lower].into_iter().chain(cases).chain([Case::Lower]).map(|case| case as usize)
        });
        let cases = self.cases.val().select(0, indices(cases, &words.device()));
        let lengths: Vec<usize> = passages.iter().map(|passage| passage.tokens.len() + 2).collect();
        self.encoder.context(words + cases, &lengths)
    }

    /// The logits of each row's tags: `[rows of the context, tags]`.
    pub fn tags(&self, context: &Context) -> Tensor<2> {
        self.tag_output.forward(self.tag_hidden.forward_gelu(context.states.clone()))
    }

    /// For each pair, its vector of length 1 and the logit that it is related at all: `[pairs, WIDTH]`, `[pairs, 1]`.
    pub fn pairs(&self, context: &Context, passages: &[Passage]) -> (Tensor<2>, Tensor<2>) {
        let (plan, device) = (Plan::new(passages, context), context.states.device());
        let mentions = MeanPool(plan.mentions).run([self.encoder.outputs(context, &plan.wanted)]);
        let (heads, tails) = (indices(plan.heads, &device), indices(plan.tails, &device));
        let of_head = |rows: Tensor<2>| rows.select(0, heads.clone());
        let of_tail = |rows: Tensor<2>| rows.select(0, tails.clone());
        let layouts = self.layouts.val().select(0, indices(plan.layouts, &device));
        let layout = |half: usize| layouts.clone().narrow(1, half * VIEW, VIEW);
        let between = self.between.forward(MeanPool(plan.between).run([context.states.clone()])) + layout(0);

        // The words that state a relation often lie outside the pair, so each pair reads its whole sentence.
        let from_head = of_head(self.head_query.forward(mentions.clone()));
        let from_tail = of_tail(self.tail_query.forward(mentions.clone()));
        let queries = end_to_end(passages.iter().map(|passage| passage.pairs.len()));
        let reading = Attention { heads: READER_HEADS, queries, keys: context.sentences.clone() }.run([
            from_head.clone() + from_tail.clone(),
            self.reader_key.forward(context.states.clone()),
            self.reader_value.forward(context.states.clone()),
        ]);

        let evidence = [
            of_head(mentions.clone()),
            of_tail(mentions.clone()),
            between.clone(),
            reading,
            from_head * from_tail,
            layout(1),
        ];
        let output = self.pair_output.forward(self.pair_hidden.forward_gelu(Tensor::cat(evidence.into(), 1)));
        let views = [
            output.clone().narrow(1, 0, VIEW),
            of_head(self.head.forward(mentions.clone())),
            of_tail(self.tail.forward(mentions)),
            between,
        ];
        let views = unit_rows(Tensor::cat(views.into(), 1).reshape([-1, VIEW as i32]));
        (views.reshape([-1, WIDTH as i32]) / (VIEWS as f32).sqrt(), output.narrow(1, VIEW, 1))
    }
}

/// Scales each row to length 1.
pub(crate) fn unit_rows(rows: Tensor<2>) -> Tensor<2> {
    rows.clone() / (rows.square().sum_dim(1) + 1e-8).sqrt()
}
