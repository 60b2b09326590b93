//! Writes the log as a file: for reading, for a spreadsheet, or for a program.

use ledger_core::number::Number;
use ledger_core::world::duration_of;

use super::Timeline;
use super::record::LogLine;
use super::view::{Account, LogFilter, LogFormat};

const COLUMNS: [&str; 10] = ["step", "tick", "seconds", "kind", "unit", "other", "pool", "change", "balance", "text"];

const PIECE_ROWS: u32 = 10_000;

/// One field of an exported row.
enum Cell {
    Empty,
    Number(String),
    Text(String),
}

impl Timeline {
    /// Writes the piece that starts at a row, and gives the row that the next starts at.
    pub(super) fn export(&mut self, filter: LogFilter, format: LogFormat, first: u32) -> (String, Option<u32>) {
        let filtered = self.take_filtered_log(filter);
        let (account, next) = (filtered.account.as_ref(), first.saturating_add(PIECE_ROWS));
        let next = Some(next).filter(|&next| (next as usize) < filtered.lines.len());
        let mut text = if first == 0 { head(format, account) } else { String::new() };
        for (row, &line) in filtered.lines.iter().enumerate().skip(first as usize).take(PIECE_ROWS as usize) {
            let line = &self.recording.lines[line as usize];
            text += &match format {
                LogFormat::Text => self.plain_line(line, account.is_some()),
                LogFormat::Csv => self.cells(line).map(csv).join(",") + "\r\n",
                LogFormat::Json => {
                    let field = |(name, cell)| format!("\"{name}\": {}", json(cell));
                    let fields: Vec<_> = COLUMNS.into_iter().zip(self.cells(line)).map(field).collect();
                    format!("{}\n    {{{}}}", if row == 0 { "" } else { "," }, fields.join(", "))
                }
            };
        }
        match (next, format, account) {
            (None, LogFormat::Text, Some(account)) => text += &format!("Closing balance {}\n", account.closing),
            (None, LogFormat::Json, _) => text += "\n  ]\n}\n",
            _ => {}
        }
        self.filtered_log = Some(filtered);
        (text, next)
    }

    fn plain_line(&self, line: &LogLine, in_account: bool) -> String {
        let movement = line.movement.filter(|_| in_account);
        let figures = movement.map(|movement| format!("  {} = {}", super::signed(movement.delta), movement.value));
        let time = self.narrator().duration(duration_of(line.entry.tick));
        format!("{time:>7}  {}{}\n", self.sentence(line), figures.unwrap_or_default())
    }

    fn cells(&self, line: &LogLine) -> [Cell; COLUMNS.len()] {
        let number = |number: Option<Number>| number.map_or(Cell::Empty, |number| Cell::Number(number.to_string()));
        let text = |text: Option<String>| text.map_or(Cell::Empty, Cell::Text);
        let label = |unit| self.narrator().label(unit);
        [
            Cell::Number(line.step.to_string()),
            Cell::Number(line.entry.tick.to_string()),
            number(duration_of(line.entry.tick).over(Number::whole(self.catalog.rate.into())).ok()),
            Cell::Text(line.kind().name().to_owned()),
            text(line.unit.map(label)),
            text(line.other.map(label)),
            text(line.movement.map(|movement| self.catalog.pools[movement.pool].name.to_string())),
            number(line.movement.map(|movement| movement.delta)),
            number(line.movement.map(|movement| movement.value)),
            Cell::Text(self.sentence(line)),
        ]
    }
}

fn head(format: LogFormat, account: Option<&Account>) -> String {
    match (format, account) {
        (LogFormat::Text, None) => String::new(),
        (LogFormat::Text, Some(account)) => format!("Opening balance {}\n", account.opening),
        // Without the byte order mark, Excel reads the file in the system's code page.
        (LogFormat::Csv, _) => format!("\u{feff}{}\r\n", COLUMNS.join(",")),
        (LogFormat::Json, _) => {
            let balances = account
                .map(|account| format!("  \"opening\": {},\n  \"closing\": {},\n", account.opening, account.closing));
            format!("{{\n  \"version\": 1,\n{}  \"lines\": [", balances.unwrap_or_default())
        }
    }
}

/// Writes a cell of a CSV file. A spreadsheet runs text that starts like a formula, and some split cells at a
/// semicolon or a tab even in quotes.
fn csv(cell: Cell) -> String {
    match cell {
        Cell::Empty => String::new(),
        Cell::Number(number) => number,
        Cell::Text(text) => {
            let (mut quoted, mut may_start_cell) = (String::from('"'), true);
            for character in text.chars() {
                if may_start_cell && matches!(character, '=' | '+' | '-' | '@') {
                    quoted.push('\'');
                }
                quoted.extend((character == '"').then_some('"').into_iter().chain([character]));
                may_start_cell =
                    matches!(character, ';' | '\t' | '\r' | '\n') || (may_start_cell && matches!(character, ' ' | '"'));
            }
            quoted + "\""
        }
    }
}

fn json(cell: Cell) -> String {
    match cell {
        Cell::Empty => "null".to_owned(),
        Cell::Number(number) => number,
        Cell::Text(text) => {
            let mut quoted = String::from('"');
            for character in text.chars() {
                match character {
                    '"' | '\\' => quoted.extend(['\\', character]),
                    ..' ' => quoted += &format!("\\u{:04x}", u32::from(character)),
                    _ => quoted.push(character),
                }
            }
            quoted + "\""
        }
    }
}
