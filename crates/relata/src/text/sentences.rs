//! Splits prose and Markdown into sentences.

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use super::Span;

/// Abbreviations that stand before a name or a number, so that their full stop ends no sentence.
const LEADING: &[&str] = &[
    "mr", "mrs", "ms", "mx", "dr", "prof", "st", "mt", "ft", "gen", "col", "lt", "maj", "capt", "sgt", "cmdr", "adm",
    "gov", "sen", "rep", "pres", "rev", "fr", "hon", "messrs", "mme", "vs", "v", "cf", "approx", "ca", "viz",
];
/// Abbreviations that may end a sentence too. They do so only before one of the `OPENERS`.
const TRAILING: &[&str] = &[
    "inc", "ltd", "co", "corp", "bros", "jr", "sr", "etc", "al", "dept", "univ", "ave", "blvd", "rd", "esq", "ph",
    "jan", "feb", "mar", "apr", "jun", "jul", "aug", "sep", "sept", "oct", "nov", "dec",
];
/// Abbreviations only where a number follows.
const NUMBERING: &[&str] = &["no", "nos", "fig", "figs", "vol", "pp", "sec", "art", "ch", "eq", "op", "est"];
/// Words that often begin a sentence and seldom carry on a name.
const OPENERS: &[&str] = &[
    "The", "A", "An", "He", "She", "It", "Its", "They", "We", "I", "You", "His", "Her", "Their", "Our", "This", "That",
    "These", "Those", "There", "In", "On", "At", "But", "And", "However", "After", "Before", "When", "Then", "Later",
    "By", "For", "As",
];
const CLOSERS: &[char] = &['"', '\'', '”', '’', ')', ']', '»', '*', '_'];

/// The span without the white space at its ends.
pub(crate) fn trimmed(text: &str, span: Span) -> Span {
    let rest = text[span.clone()].trim_start();
    let start = span.end - rest.len();
    start..start + rest.trim_end().len()
}

/// The sentences of plain text, in order. A single line break is only a space, unless a list item
/// follows it or it ends a `#` heading.
pub(crate) fn split(text: &str) -> Vec<Span> {
    let ends = text.char_indices().filter_map(|(at, mark)| match mark {
        '\n' => ends_block(&text[..at], &text[at + 1..]).then_some(at),
        '。' | '！' | '？' | '\u{c}' | '\u{2029}' => Some(at + mark.len_utf8()),
        '.' | '!' | '?' | '…' => {
            let after = text[at + mark.len_utf8()..].trim_start_matches(CLOSERS);
            let end = text.len() - after.len();
            ends_sentence(&text[..at], mark, end > at + mark.len_utf8(), after).then_some(end)
        }
        _ => None,
    });
    let mut start = 0;
    let sentences = ends.chain([text.len()]).map(|end| trimmed(text, std::mem::replace(&mut start, end)..end));
    sentences.filter(|sentence| !sentence.is_empty()).collect()
}

/// The sentences of one part of a text, as spans of the whole.
pub(crate) fn split_within(text: &str, part: &Span) -> impl Iterator<Item = Span> + use<> {
    let start = part.start;
    split(&text[part.clone()]).into_iter().map(move |sentence| start + sentence.start..start + sentence.end)
}

fn ends_sentence(before: &str, mark: char, quoted: bool, after: &str) -> bool {
    let next = after.trim_start();
    if next.len() == after.len() || next.starts_with([',', ';', ':', '.', '!', '?', ')']) {
        return false;
    }
    let next_word = next.split(|character: char| !character.is_alphanumeric()).next().unwrap_or("");
    // Tokenised text has a space before its full stops.
    let before = before.strip_suffix(' ').unwrap_or(before);
    let stem = before.trim_end_matches(char::is_alphanumeric);
    let word = before[stem.len()..].to_lowercase();
    let is_initial =
        word.chars().count() == 1 && word.starts_with(char::is_alphabetic) && !stem.ends_with(['\'', '’', '°']);
    let numbers_item = word.len() < 3 && word.parse::<u8>().is_ok() && (stem.is_empty() || stem.ends_with('\n'));
    if next_word.starts_with(char::is_lowercase) && !next_word.contains(|letter: char| !letter.is_lowercase()) {
        // Informal text starts sentences in lower case, but so does what follows a short abbreviation, "Yahoo!" or a quotation.
        mark == '.' && word.len() > 3 && before.ends_with(&word) && !LEADING.contains(&word.as_str()) && !quoted
    } else if mark != '.' {
        true
    } else if LEADING.contains(&word.as_str()) || numbers_item || before.ends_with("e.g") || before.ends_with("i.e") {
        false
    } else if is_initial || TRAILING.contains(&word.as_str()) {
        OPENERS.contains(&next_word) && !next[next_word.len()..].starts_with('.')
    } else {
        !(NUMBERING.contains(&word.as_str()) && next.starts_with(|first: char| first.is_ascii_digit()))
    }
}

fn ends_block(before: &str, after: &str) -> bool {
    let line = before.rsplit('\n').next().unwrap_or("").trim();
    let next = after.split('\n').next().unwrap_or("").trim();
    let unnumbered = next.trim_start_matches(|character: char| character.is_ascii_digit());
    let is_item = ["- ", "* ", "+ ", "• ", "#", "|"].iter().any(|bullet| next.starts_with(bullet))
        || ((1..3).contains(&(next.len() - unnumbered.len()))
            && [". ", ") "].iter().any(|mark| unnumbered.starts_with(mark)));
    next.is_empty() || is_item || line.starts_with('#')
}

/// Markdown with its markup, link targets and code blocks turned into spaces, so that every byte keeps its
/// offset, and the span of each paragraph, heading, list item and table row.
pub(crate) fn markdown_blocks(text: &str) -> (String, Vec<Span>) {
    let mut plain = String::with_capacity(text.len());
    let mut blocks: Vec<Span> = Vec::new();
    let (mut open, mut in_code) = (false, false);
    let options = Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH | Options::ENABLE_TASKLISTS;
    for (event, span) in Parser::new_ext(text, options).into_offset_iter() {
        match event {
            Event::Start(Tag::CodeBlock(_)) => in_code = true,
            Event::End(TagEnd::CodeBlock) => (open, in_code) = (false, false),
            Event::Start(
                Tag::Paragraph | Tag::Heading { .. } | Tag::Item | Tag::TableHead | Tag::TableRow | Tag::HtmlBlock,
            ) => open = false,
            Event::Text(_) | Event::Code(_) | Event::Html(_) if !in_code && span.start >= plain.len() => {
                plain.extend(std::iter::repeat_n(' ', span.start - plain.len()));
                plain.push_str(&text[span.clone()].replace('`', " "));
                match blocks.last_mut().filter(|_| open) {
                    Some(block) => block.end = span.end,
                    None => blocks.push(span),
                }
                open = true;
            }
            _ => {}
        }
    }
    plain.extend(std::iter::repeat_n(' ', text.len() - plain.len()));
    (plain, blocks)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sentences_end_where_a_reader_ends_them() {
        // A bar marks each end.
        for marked in [
            "Dr. Ames met J. R. Okoro of Acme Inc. in May.| They left.",
            "It cost $3.50 (see Fig. 2, e.g. No. 4).| Was it worth it?| \"Yes!\" she said.| \"Go.\"| Then we went.",
            "She moved to the U.S. Army base.| He stayed in the U.S.| The end came later.",
            "The firm, which was founded long ago by\nAda Brandt, moved to\r\nLeeds.| It grew.",
            "# Results|\nThe committee found that nothing had been done about it.|\n\nNext|\n- one item|\n2. Another item",
            "He was born in St . Louis , Missouri .| He left .",
            "we met in the morning.| then we left, approx. ten of us.| mRNA levels rose.",
            "李明在华为工作。|他住在深圳。",
        ] {
            let text = marked.replace('|', "");
            let found: Vec<&str> = split(&text).into_iter().map(|span| &text[span]).collect();
            assert_eq!(found, marked.split('|').map(str::trim).collect::<Vec<_>>());
        }
    }
}
