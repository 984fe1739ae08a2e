use super::*;

fn schema(rule: &str) -> Value {
    let text = json!({"type": "string", "maxLength": 40});
    json!({
        "type": "object",
        "properties": {
            "text": text, "absent": text, "x-y": text, "namespace": text,
            "big": {"type": "integer"},
            "wait": {"type": "string", "format": "duration"},
            "list": {"type": "array", "maxItems": 9, "items": {"type": "integer"}},
            "many": {"type": "array", "items": {"type": "string"}},
            "map": {"type": "object", "maxProperties": 9, "additionalProperties": text},
        },
        "x-kubernetes-validations": [{"rule": rule, "message": "A rule of several lines needs one"}],
    })
}

fn findings(rule: &str, minor: u32) -> String {
    let spec = json!({
        "text": "é.\"'", "x-y": "a", "namespace": "b", "big": (1_i64 << 53) + 1, "wait": "90s", "list": [0, 2], "map": {"k": "v"},
    });
    let found = tightened(&schema(rule), &spec, minor);
    found.split("; ").filter_map(|finding| finding.split(' ').next()).collect::<Vec<_>>().join(" ")
}

#[test]
fn what_holds_passes_and_its_negation_fails() {
    for rule in [
        "size(self.text) == 4",
        r#"self.text == "é.\"'" && self.text == 'é."\'' && self.text == '''é."\'''' "#,
        r#"self.text.matches('^.\\.') && self.text.matches(r'^\W\.') && self.text.matches(r"""^\W\."'""")"#,
        "self.x__dash__y == 'a' && self.__namespace__ == 'b'",
        "self.big == 9007199254740993 && self.big != 9007199254740992 && -self.big < 0",
        "self.wait > duration('1m') && self.wait + self.wait == duration('3m')",
        "self.absent == 'a' || true",
        r#"'\"' == "\"" && "\'" == '\'' && '//' != "" // it's a comment
&& true"#,
        "self.list.exists(n, 2 / n == 1)",
        "self.list.map(n, n * 2).filter(n, n > 0) == [4] && self.list.sum() == 2",
        "self.map.all(key, value, key + value == 'kv') && 'k' in self.map",
        "self.?absent.orValue('none') == 'none' && self.map[?'k'].optMap(v, v.size()).value() == 1",
        "quantity('1Gi').isGreaterThan(quantity('1G')) && url('https://a.example:1/').getPort() == '1'",
        "cidr('10.0.0.0/8').containsIP('10.1.2.3') && sets.contains(self.list, [2])",
    ] {
        assert_eq!(findings(rule, 34), "", "{rule}");
        assert_eq!(findings(&format!("!({rule})"), 34), "CreateRejected", "{rule}");
    }
}

#[test]
fn a_rule_can_fail_an_update_or_its_crd() {
    let deep = format!("{}true{}", "(".repeat(1500), ")".repeat(1500));
    let long = format!("1{} > 0", " + 1".repeat(1500));
    let cases = [
        ("self == oldSelf", 34, ""),
        ("self.big > oldSelf.big", 34, "UpdateRejected"),
        ("self.absent == 'a'", 34, "UpdateRejected"),
        ("self.big * self.big > 0", 34, "UpdateRejected"),
        ("self.big >", 34, "CrdRejected"),
        ("self.unknown == 1", 34, "CrdRejected"),
        ("self.big == 'a'", 34, "CrdRejected"),
        ("self.wait in ['1m']", 34, "CrdRejected"),
        ("self.big", 34, "CrdRejected"),
        ("self.many.all(a, a.contains('x'))", 34, "CrdRejected"),
        ("!isIP(self.text)", 30, "CrdRejected"),
        ("!isIP(self.text)", 31, ""),
        ("self.list.transformList(i, n, n) == self.list", 34, "NotEvaluated NotEvaluated"),
        ("self.text.length() > 0", 34, "CrdRejected"),
        ("self.text.length() > 0", 99, "NotEvaluated NotEvaluated"),
        ("string(self.big).contains('9')", 99, "NotEvaluated"),
        ("!!true", 34, "NotEvaluated NotEvaluated"),
        (&deep, 34, "NotEvaluated NotEvaluated"),
        (&long, 34, "NotEvaluated NotEvaluated"),
    ];
    for (rule, minor, expected) in cases {
        assert_eq!(findings(rule, minor), expected, "{rule:.60}");
    }
}

#[test]
fn a_rules_field_path_and_reason_must_be_known() {
    let cases = [
        ("fieldPath", ".text", 34, "Safe"),
        ("fieldPath", ".map['a.b']", 34, "Safe"),
        ("fieldPath", ".unknown", 34, "Blocked"),
        ("fieldPath", ".unknown", 25, "Safe"),
        ("reason", "FieldValueForbidden", 34, "Safe"),
        ("reason", "Forbidden", 34, "Blocked"),
    ];
    for (key, value, minor, verdict) in cases {
        let mut new = schema("true");
        new["x-kubernetes-validations"][0][key] = value.into();
        assert_eq!(report(&crd(anything()), &crd(new), &[], minor)["verdict"], verdict, "{key}: {value}");
    }
}

#[test]
fn a_rule_that_the_object_has_already_passed_need_not_be_understood() {
    let old = schema("self.list.transformList(i, n, n) == self.list");
    let mut new = old.clone();
    new["description"] = "Reworded".into();
    assert_eq!(report(&crd(old), &crd(new), &[widget(json!({"list": []}))], 34)["verdict"], "Safe");
}

#[test]
fn a_rule_that_the_installed_crd_has_is_known_by_its_text_and_hides_nothing() {
    let rules = |rules: &[&str]| -> Value { rules.iter().map(|rule| json!({"rule": rule})).collect() };
    let with = |above: &[&str], below: &[&str]| {
        let list = json!({"type": "array", "items": {"type": "string"}, "x-kubernetes-validations": rules(below)});
        let fields = json!({"list": list, "namespace": {"type": "string", "maxLength": 9}});
        crd(json!({"type": "object", "properties": fields, "x-kubernetes-validations": rules(above)}))
    };
    // A server of 1.31 refuses both as new rules.
    let (costly, reserved) = ("self.all(it, it.matches('^[a-z]+$'))", "self.namespace != ''");
    for (old, new, verdict) in [
        (with(&[], &[]), with(&[], &[costly]), "Blocked"),
        (with(&[], &[costly]), with(&[], &[costly]), "Safe"),
        (with(&[], &[costly]), with(&["true"], &[costly]), "Unknown"),
        (with(&[], &[costly]), with(&["self.absent > 0"], &[costly]), "Blocked"),
        (with(&[], &[]), with(&[reserved], &[]), "Blocked"),
        (with(&[reserved], &[]), with(&["true", reserved], &[]), "Safe"),
    ] {
        assert_eq!(report(&old, &new, &[], 31)["verdict"], verdict, "{new}");
    }
}

proptest::proptest! {
    #![proptest_config(proptest::test_runner::Config { cases: 64, ..crate::seeded() })]

    #[test]
    fn no_rule_panics(
        rule in r"(self\.(text|big|list|map|wait)|-1|'é'|\[\]|null)( [-+*/%<] self\.big|\[self\.big\]|\.(substring|charAt|split|min|size)\((9|'')?\)){0,3} == dyn\(1\)"
    ) {
        findings(&rule, 34);
    }
}
