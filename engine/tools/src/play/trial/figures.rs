//! This module writes a trial's statistics for people.

use ledger_core::number::Number;

use super::MeasureUnit;

impl MeasureUnit {
    /// Writes a figure to two decimal places, or to two digits if it is under 0.1. A share is a percentage.
    pub fn show(self, value: Number) -> String {
        let (millionths, sign) = match self {
            Self::Number => (value.millionths(), ""),
            Self::Seconds => (value.millionths(), "s"),
            Self::Share => (value.millionths().saturating_mul(100), "%"),
        };
        let grain = 10_i64.pow(millionths.unsigned_abs().max(1).ilog10().clamp(1, 5) - 1);
        let rounded = millionths.saturating_add(grain / 2 * millionths.signum()) / grain * grain;
        format!("{}{sign}", Number::from_millionths(rounded))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn figures_keep_two_places_unless_small() {
        let show = |unit: MeasureUnit, millionths| unit.show(Number::from_millionths(millionths));
        assert_eq!(show(MeasureUnit::Number, 12_955_000), "12.96");
        assert_eq!(show(MeasureUnit::Number, -12_954_999), "-12.95");
        assert_eq!(show(MeasureUnit::Number, 99_996_000), "100");
        assert_eq!(show(MeasureUnit::Seconds, 16_667), "0.017s");
        assert_eq!(show(MeasureUnit::Number, 7), "0.000007");
        assert_eq!(show(MeasureUnit::Number, 0), "0");
        assert_eq!(show(MeasureUnit::Share, 410_585), "41.06%");
    }
}
