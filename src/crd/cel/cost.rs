//! The sizes from which the server estimates a rule's cost. What a schema does not bound is taken
//! to fill a whole request.

use crate::crd::schema::Schema;

pub const MAX_RULE_COST: u64 = 10_000_000;
pub const MAX_SCHEMA_COST: u64 = 100_000_000;
const MAX_REQUEST: u64 = 3 << 20;

/// Where in a schema a rule stands.
#[derive(Clone, Copy)]
pub struct Site {
    /// How many such values one object can hold, if the lists and maps above are bounded.
    occurrences: Option<u64>,
    /// Whether a value here can be paired with the stored one.
    pub has_old_self: bool,
}

impl Site {
    pub const ROOT: Self = Self { occurrences: Some(1), has_old_self: true };

    pub fn within(self, most: Option<i64>, is_keyed: bool) -> Self {
        let occurrences = self.occurrences.zip(bound(most)).map(|(above, most)| above.saturating_mul(most));
        Self { occurrences, has_old_self: self.has_old_self && is_keyed }
    }

    pub fn occurrences(self, schema: &Schema) -> u64 {
        self.occurrences.unwrap_or_else(|| MAX_REQUEST / (min_bytes(schema) + 1))
    }
}

fn bound(most: Option<i64>) -> Option<u64> {
    most.map(|most| u64::try_from(most).unwrap_or(0))
}

/// The most bytes of a string, items of a list or entries of a map.
pub fn max_size(schema: &Schema) -> u64 {
    let room = MAX_REQUEST - 2;
    match (schema.r#type.as_str(), &schema.items, &schema.values) {
        ("array", Some(items), _) => bound(schema.max_items).unwrap_or_else(|| room / (min_bytes(items) + 1)),
        ("object", _, Some(values)) => bound(schema.max_properties).unwrap_or_else(|| room / (min_bytes(values) + 6)),
        ("string", ..) if matches!(&*schema.format, "date" | "date-time" | "duration") => 12,
        (kind, ..) if kind == "string" || schema.int_or_string => {
            let longest = schema.r#enum.iter().filter_map(|choice| choice.as_str()).map(|text| text.len() as u64).max();
            bound(schema.max_length).map(|length| length.saturating_mul(4)).or(longest).unwrap_or(room)
        }
        _ => 0,
    }
}

/// The length of the shortest valid JSON.
fn min_bytes(schema: &Schema) -> u64 {
    match (schema.r#type.as_str(), schema.format.as_str()) {
        ("string", "duration") => 3,
        ("string", "date") => 12,
        ("string", "date-time") => 21,
        ("string" | "array", _) => 2,
        ("boolean", _) => 4,
        ("object", _) => {
            let needed = schema
                .properties
                .iter()
                .filter(|(key, field)| schema.required.contains(key) && field.default.is_none());
            2 + needed.map(|(key, field)| key.len() as u64 + min_bytes(field) + 4).sum::<u64>()
        }
        _ => 1,
    }
}
