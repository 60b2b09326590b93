//! This module draws the chosen combination's damage, by side and then by unit and ability.

use ledger_core::number::Number;
use ledger_tools::play::{DamageShare, MeasureUnit};

use super::ReportView;
use crate::lab::dom::{Node, html, span};
use crate::lab::figures::{change, figure, folded, value};
use crate::lab::{charts, counted};

/// A side shows this many sources, and folds the rest away.
const MAX_SOURCES: usize = 8;

impl ReportView<'_> {
    pub(super) fn damage(&self) -> Node {
        let shares = &self.trial.combinations[self.chosen].damage;
        let figure = figure("Damage by source", "mean of a run").flag("hidden", shares.is_empty());
        for (index, of_side) in shares.chunk_by(|one, next| side(one) == side(next)).enumerate() {
            let total = of_side.iter().fold(Number::ZERO, |total, share| total.saturating_add(share.mean));
            let name = match side(&of_side[0]) {
                "none" => "No unit",
                name => name,
            };
            figure.add(html("p", "lab-side").child(span("truncate", name)).child(value(total, MeasureUnit::Number)));
            let (first, rest) = of_side.split_at(of_side.len().min(MAX_SOURCES));
            figure.add(self.sources(first));
            if !rest.is_empty() {
                figure.add(folded(&format!("side-{index}"), &counted(rest.len() as u32, "other"), self.sources(rest)));
            }
        }
        figure
    }

    fn sources(&self, shares: &[DamageShare]) -> Node {
        let (list, pinned) = (html("ul", "lab-bars"), self.pinned_report(self.chosen));
        for share in shares {
            let (label, figures) = (share.label(), html("span", "").child(value(share.mean, MeasureUnit::Number)));
            if let Some(pinned) = pinned {
                let then = pinned.damage.iter().find(|then| then.side == share.side && then.label() == label);
                figures.add(change(share.mean, then.map_or(Number::ZERO, |then| then.mean), MeasureUnit::Number));
            }
            // The heading already names a unit that is its own side.
            let label = label.strip_prefix(&format!("{}: ", side(share))).unwrap_or(&label);
            list.add(charts::bar(label, figures, share.share.millionths(), Number::SCALE));
        }
        list
    }
}

/// Names the side whose damage a share is a part of. A unit with no side stands for itself.
fn side(share: &DamageShare) -> &str {
    share.side.as_ref().unwrap_or(&share.source)
}
