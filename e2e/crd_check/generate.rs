//! Seeded random schemas, changes to them, and objects that nearly fit them.

use serde_json::{Map, Value, json};

const NAMES: &[&str] = &["a", "b", "c", "x-y"];
const TYPES: &[&str] =
    &["object", "object", "array", "array", "map", "string", "string", "integer", "number", "boolean"];

const FORMATS: &[(&str, &[&str])] = &[
    (
        "",
        &["", "a", "abc", "é€", "a-b.c", "12", "١٢", "A B", "500m", "1Gi", "1.2.3", "10.0.0.1", "https://a.example/b"],
    ),
    (
        "date-time",
        &[
            "2024-02-29T10:00:00Z",
            "2023-02-29T10:00:00Z",
            "2024-01-01t00:00:00.5+01:00",
            "2024-01-01T24:00:00Z",
            "2024-01-01T10:00:00",
        ],
    ),
    ("date", &["2024-02-29", "2023-02-29", "2024-1-1"]),
    ("duration", &["1h30m", "1.5s", "3 days", "0", "5", "P1D", "soon", "-2ms"]),
    ("byte", &["YQ==", "YWJj", "YQ", "", "a-b_"]),
    (
        "uri",
        &["https://a.example/b?c", "/path", "a/b", "mailto:x", "http://a b/", "http://h:x/", "/%zz", "http://[::1]:80"],
    ),
    ("email", &["a@b.c", "A B <a@b>", "a", "a@", "a b@c", "a..b@c"]),
    ("hostname", &["a.example", "localhost", "my-host", "a-b", "-a.com", "a.b", "ab.c0m", "ab.cd.ef"]),
    ("ipv4", &["10.0.0.1", "010.0.0.1", "256.0.0.1", "::1", "::ffff:1.2.3.4"]),
    ("ipv6", &["::1", "10.0.0.1", "fe80::1%eth0", "1:2:3:4:5:6:7:8"]),
    ("cidr", &["10.0.0.0/8", "10.0.0.1/33", "::/0", "10.0.0.0"]),
    ("mac", &["00:11:22:33:44:55", "0011.2233.4455", "00:11:22"]),
    ("uuid", &["123e4567-e89b-12d3-a456-426614174000", "123E4567E89B12D3A456426614174000", "123"]),
    ("uuid4", &["123e4567-e89b-42d3-a456-426614174000", "123e4567-e89b-12d3-a456-426614174000"]),
    ("isbn", &["0321751043", "978-0321751041", "0321751044"]),
    ("creditcard", &["4111 1111 1111 1111", "4111 1111 1111 1112"]),
    ("hexcolor", &["#fff", "A0B1C2", "#ffff"]),
    ("rgbcolor", &["rgb(1, 2,255)", "rgb(1,2,256)"]),
    ("ssn", &["123-45-6789", "123456789"]),
    ("k8s-short-name", &["a-b", "a.b", "A"]),
    ("made-up", &["a"]),
];

/// Keywords to add to a schema of each type, as JSON.
fn keywords(kind: &str) -> &'static [&'static str] {
    match kind {
        "string" => &[
            r#"{"maxLength":2}"#,
            r#"{"minLength":2}"#,
            r#"{"enum":["a","abc",""]}"#,
            r#"{"default":"abc"}"#,
            r#"{"pattern":"^\\w+$"}"#,
            r#"{"pattern":"^[\\d-.]*$"}"#,
            r#"{"pattern":"^[^\\s]{1,3}$"}"#,
            r#"{"not":{"enum":["a"]}}"#,
            r#"{"anyOf":[{"maxLength":1},{"pattern":"c$"}]}"#,
        ],
        "integer" | "number" => &[
            r#"{"minimum":1}"#,
            r#"{"minimum":1.5}"#,
            r#"{"maximum":3,"exclusiveMaximum":true}"#,
            r#"{"default":2}"#,
            r#"{"minimum":0,"exclusiveMinimum":true}"#,
            r#"{"maximum":9007199254740992}"#,
            r#"{"multipleOf":2}"#,
            r#"{"multipleOf":0.5}"#,
            r#"{"enum":[1,2,9007199254740993]}"#,
            r#"{"format":"int32"}"#,
            r#"{"oneOf":[{"minimum":2},{"maximum":3}]}"#,
        ],
        "array" => &[r#"{"maxItems":2}"#, r#"{"minItems":2}"#, r#"{"maxItems":8}"#, r#"{"default":[]}"#],
        "object" => &[
            r#"{"required":["a"]}"#,
            r#"{"required":["b"]}"#,
            r#"{"maxProperties":2}"#,
            r#"{"minProperties":2}"#,
            r#"{"default":{}}"#,
            r#"{"x-kubernetes-preserve-unknown-fields":true}"#,
            r#"{"oneOf":[{"required":["a"]},{"required":["b"]}]}"#,
            r#"{"allOf":[{"required":["c"]}]}"#,
        ],
        _ => &[r#"{"default":true}"#, r#"{"enum":[true]}"#],
    }
}

fn rules(kind: &str) -> &'static [&'static str] {
    match kind {
        "string" => &[
            "size(self) <= 2",
            "self.startsWith('a') || self.contains('.')",
            "self.matches('^\\\\d*$')",
            "self in ['a', 'abc']",
            "self.lowerAscii() == self",
            "self.split('.').size() < 3",
            "int(self) > 5",
            "isURL(self)",
            "!isQuantity(self) || quantity(self).isLessThan(quantity('1'))",
            "!isIP(self)",
            "self.substring(1) != 'bc'",
            "self.indexOf('€') < 2",
            "!isSemver(self)",
            "self > 1",
            "!format.dns1123Label().validate(self).hasValue()",
            "self < timestamp('2024-02-01T00:00:00Z')",
            "self >= duration('1m')",
        ],
        "integer" => {
            &["self % 2 == 0", "self != 9007199254740993", "6 / self > 1", "self * self >= 0", "self in [1, 2]"]
        }
        "number" => &["self < 2.0", "self * 2.0 != 3.0", "int(self) == 1"],
        "array" => &[
            "size(self) < 3",
            "self.all(x, self.exists_one(y, x == y))",
            "self[0] == self[1]",
            "self.exists(x, has(x.a))",
            "self.filter(x, x == self[0]).size() == 1",
            "self.isSorted()",
            "self.all(i, x, i < 2)",
            "self.sort() == self",
        ],
        "object" => &[
            "has(self.a) || has(self.b)",
            "has(self.a) != has(self.x__dash__y)",
            "self.a == self.a",
            "!has(self.b) || self.b == oldSelf.b",
            "self.?a.hasValue()",
            "self.all(k, k != 'b')",
            "'a' in self",
        ],
        "" => &["type(self) == int ? self > 1 : self.endsWith('c')", "self == 1 || self == 'a'"],
        _ => &["self", "!self"],
    }
}

/// SplitMix64.
pub struct Dice(pub u64);

impl Dice {
    pub fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((mixed ^ (mixed >> 31)) % bound as u64) as usize
    }

    pub fn one_in(&mut self, times: usize) -> bool {
        self.below(times) == 0
    }

    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())].clone()
    }

    /// A schema with types and formats, and few constraints.
    pub fn root(&mut self) -> Value {
        json!({"type": "object", "properties": {"spec": self.object(2), "status": self.object(1)}})
    }

    fn object(&mut self, depth: usize) -> Value {
        let mut properties = Map::new();
        for name in NAMES {
            if *name == "a" || !self.one_in(4) {
                properties.insert(name.to_string(), self.schema(depth));
            }
        }
        json!({"type": "object", "properties": properties})
    }

    fn schema(&mut self, depth: usize) -> Value {
        let mut schema = match self.pick(if depth == 0 { &TYPES[5..] } else { TYPES }) {
            _ if self.one_in(16) => json!({"x-kubernetes-int-or-string": true}),
            _ if self.one_in(40) => json!({"x-kubernetes-preserve-unknown-fields": true}),
            "object" => self.object(depth - 1),
            "map" => json!({"type": "object", "additionalProperties": self.schema(depth - 1)}),
            "array" if self.one_in(2) => json!({"type": "array", "items": self.object(depth - 1)}),
            "array" => json!({"type": "array", "items": self.schema(depth - 1)}),
            "string" if self.one_in(2) => json!({"type": "string", "format": self.pick(FORMATS).0}),
            scalar => json!({"type": scalar}),
        };
        // Without bounds the server finds most rules too costly.
        if !self.one_in(4) {
            match schema["type"].as_str() {
                Some("string") => schema["maxLength"] = 60.into(),
                Some("array") => schema["maxItems"] = 10.into(),
                Some("object") => schema["maxProperties"] = 10.into(),
                _ => {}
            }
        }
        if self.one_in(6) {
            schema["nullable"] = true.into();
        }
        schema
    }

    /// Changes about one in `rarity` of the nodes below the root.
    pub fn changed(&mut self, root: &Value, rarity: usize) -> Value {
        let mut root = root.clone();
        for part in root["properties"].as_object_mut().unwrap().values_mut() {
            self.change(part, rarity);
        }
        match self.below(24) {
            0 => root["required"] = json!([self.pick(&["spec", "status"])]),
            1 => root["x-kubernetes-validations"] = json!([{"rule": "self.metadata.name != 'o1' && has(self.spec)"}]),
            _ => {}
        }
        root
    }

    fn change(&mut self, schema: &mut Value, rarity: usize) {
        for (key, child) in schema.as_object_mut().unwrap() {
            match key.as_str() {
                "items" | "additionalProperties" => self.change(child, rarity),
                "properties" => child.as_object_mut().unwrap().values_mut().for_each(|it| self.change(it, rarity)),
                _ => {}
            }
        }
        if !self.one_in(rarity) {
            return;
        }
        let kind = schema["type"].as_str().unwrap_or_default().to_owned();
        let is_object = schema.get("properties").is_some();
        match self.below(12) {
            0 => *schema = self.schema(0),
            1 => schema["nullable"] = (schema["nullable"] != true).into(),
            2 | 3 if is_object => drop(schema["properties"].as_object_mut().unwrap().remove(self.pick(NAMES))),
            4 if is_object && self.one_in(3) => schema["x-kubernetes-embedded-resource"] = true.into(),
            2..=4 if kind == "array" && schema["items"]["properties"]["a"].is_object() => {
                schema["x-kubernetes-list-type"] = "map".into();
                schema["x-kubernetes-list-map-keys"] = json!(["a"]);
                schema["items"]["required"] = json!(["a"]);
            }
            2..=4 if kind == "array" => schema["x-kubernetes-list-type"] = "set".into(),
            5 => {
                let choices = [
                    json!({"rule": "self == oldSelf"}),
                    json!({"rule": "self == oldSelf"}),
                    json!({"rule": "self != oldSelf"}),
                    json!({"rule": "oldSelf.hasValue()", "optionalOldSelf": true}),
                ];
                schema["x-kubernetes-validations"] = json!([self.pick(&choices)]);
            }
            6 | 7 => schema["x-kubernetes-validations"] = json!([{"rule": self.pick(rules(&kind))}]),
            _ if kind.is_empty() => {}
            _ => {
                let added: Map<String, Value> = serde_json::from_str(self.pick(keywords(&kind))).unwrap();
                schema.as_object_mut().unwrap().extend(added);
            }
        }
    }

    /// A value for `schema`. If `is_wild`, it also has nulls, unknown fields and wrong types.
    pub fn value(&mut self, schema: &Value, is_wild: bool) -> Value {
        if (is_wild && self.one_in(30)) || (schema["nullable"] == true && self.one_in(4)) {
            return Value::Null;
        }
        let untyped = json!([1, 2, "a", "abc", 1.5, true, [1], {"a": {"b": null}}]);
        match schema["type"].as_str().filter(|_| !(is_wild && self.one_in(80))) {
            Some("object") => {
                let mut fields = Map::new();
                for name in NAMES.iter().chain(&["spec", "status"]) {
                    let values = schema.get("additionalProperties").filter(|_| NAMES.contains(name));
                    match schema["properties"].get(name).or(values) {
                        Some(field) if !self.one_in(4) => {
                            drop(fields.insert(name.to_string(), self.value(field, is_wild)))
                        }
                        None if is_wild && self.one_in(80) => drop(fields.insert(name.to_string(), "extra".into())),
                        _ => {}
                    }
                }
                fields.into()
            }
            Some("array") => (0..self.below(4)).map(|_| self.value(&schema["items"], is_wild)).collect(),
            Some("string") => {
                let (_, samples) =
                    FORMATS.iter().find(|(format, _)| schema["format"] == *format).unwrap_or(&FORMATS[0]);
                self.pick(if self.0.is_multiple_of(3) { samples } else { &samples[..samples.len().min(3)] }).into()
            }
            Some("integer") => self.pick(&[0, 1, 2, 2, 3, 4, -1, 1 << 31, 1 << 53, (1 << 53) + 1, i64::MAX]).into(),
            Some("number") => self.pick(&[json!(1), json!(2), json!(0.5), json!(1.5), json!(2.25), json!(1e30)]),
            Some(_) => self.one_in(2).into(),
            None if schema["x-kubernetes-int-or-string"] == true && !is_wild => untyped[self.below(4)].clone(),
            None => untyped[self.below(8)].clone(),
        }
    }
}
