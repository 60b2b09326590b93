//! This module finds the word that was probably meant, for "did you mean".

/// A longer name gets no suggestion. No one mistypes a name this long by hand, and comparing two costs the product of
/// their lengths.
const MAX_COMPARED_BYTES: usize = 120;

pub fn differ_only_in_case(a: &str, b: &str) -> bool {
    a != b && a.chars().flat_map(char::to_lowercase).eq(b.chars().flat_map(char::to_lowercase))
}

/// Gives the candidate that differs only in case, or else the first of the nearest that are near enough.
pub fn closest<'a>(word: &str, candidates: &[&'a str]) -> Option<&'a str> {
    if let Some(same) = candidates.iter().find(|candidate| differ_only_in_case(word, candidate)) {
        return Some(same);
    }
    if word.len() > MAX_COMPARED_BYTES {
        return None;
    }
    let length = word.chars().count();
    let allowed = (length / 3).min(3);
    let word = word.to_ascii_lowercase();
    let near_in_length = candidates.iter().filter(|candidate| candidate.chars().count().abs_diff(length) <= allowed);
    near_in_length
        .map(|candidate| (strsim::osa_distance(&word, &candidate.to_ascii_lowercase()), *candidate))
        .filter(|&(distance, _)| (1..=allowed).contains(&distance))
        .min_by_key(|&(distance, _)| distance)
        .map(|(_, candidate)| candidate)
}

/// Gives the keyword for a word that other tools and games use.
pub fn keyword_for(word: &str) -> Option<&'static str> {
    Some(match word {
        "attribute" => "stat",
        "resource" => "pool",
        "buff" | "debuff" | "status" => "effect",
        "skill" | "spell" => "ability",
        "unit" | "class" | "character" => "archetype",
        "duration" => "lasts",
        "period" | "interval" | "tick" => "every",
        "damage" => "deal",
        "spawn" | "summon" | "create" => "make",
        "use" | "cast" => "act",
        "cancel" => "prevent",
        "test" => "play",
        "assert" => "expect",
        _ => return None,
    })
}

/// Lists words as `a`, `b` or `c`.
pub fn one_of(words: &[&str]) -> String {
    match words {
        [] => String::new(),
        [only] => format!("`{only}`"),
        [most @ .., last] => format!("`{}` or `{last}`", most.join("`, `")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn case_comes_before_distance() {
        assert_eq!(closest("health", &["wealth", "HEALTH"]), Some("HEALTH"));
        assert_eq!(closest("Helath", &["Mana", "Health"]), Some("Health"));
        assert_eq!(closest("сила", &["Сила"]), Some("Сила"));
        assert_eq!(closest("a", &["b"]), None);
        assert_eq!(closest("Armor", &["Speed"]), None);
    }
}
