//! Remedies for a misspelt word.

/// Names the nearest of `known` if one is near, and otherwise lists them.
pub fn remedy<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    const MOST_LISTED: usize = 30;
    let known: Vec<&str> = known.into_iter().collect();
    let start = |text: &str| text.chars().take(40).collect::<String>().to_lowercase();
    let word = start(word);
    let scores = known.iter().map(|name| (strsim::normalized_damerau_levenshtein(&word, &start(name)), name));
    let list = known[..known.len().min(MOST_LISTED)].join(", ");
    match scores.max_by(|a, b| a.0.total_cmp(&b.0)) {
        None => "none is defined, so define it".into(),
        Some((score, name)) if score >= 0.5 => format!("did you mean `{name}`?"),
        Some((_, name)) => format!("the nearest is `{name}`; use one of {list}"),
    }
}
