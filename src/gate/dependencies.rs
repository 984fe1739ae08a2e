//! Which installed operators require which.

use std::collections::{BTreeSet, HashMap};

use super::Operator;

/// Pairs of indices into `operators`: the provider, then the one that requires it.
pub fn edges(operators: &[Operator]) -> BTreeSet<(usize, usize)> {
    fn needs(operator: &Operator) -> impl Iterator<Item = &str> {
        let packages = operator.dependencies.required_packages.iter().map(|package| &package.name);
        packages.chain(&operator.dependencies.required_apis).map(String::as_str)
    }
    let mut providers: HashMap<&str, Vec<usize>> =
        operators.iter().flat_map(needs).map(|need| (need, Vec::new())).collect();
    if providers.is_empty() {
        return BTreeSet::new();
    }
    for (index, operator) in operators.iter().enumerate().filter(|(_, operator)| operator.bundle.is_some()) {
        for offer in operator.package.iter().chain(&operator.dependencies.provided_apis) {
            if let Some(found) = providers.get_mut(offer.as_str()) {
                found.push(index);
            }
        }
    }

    let mut edges = BTreeSet::new();
    for (index, operator) in operators.iter().enumerate() {
        for candidates in needs(operator).filter_map(|need| providers.get(need)) {
            // OLM resolves within a namespace; one elsewhere counts only as a cluster-wide install.
            let is_near = |provider: &usize| operators[*provider].key.namespace == operator.key.namespace;
            let any_near = candidates.iter().any(is_near);
            let chosen = candidates.iter().filter(|&provider| *provider != index && (!any_near || is_near(provider)));
            edges.extend(chosen.map(|&provider| (provider, index)));
        }
    }
    edges
}
