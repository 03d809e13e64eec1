//! A filter that a script defines: a function of some parameters, which returns built-in filters.

use std::any::Any;
use std::rc::Rc;

use anyhow::{Result, ensure};

use crate::scene::interpolation::Interpolation;
use crate::scene::{Key, Value};

#[derive(Clone, Debug)]
pub struct NamedFilter {
    pub name: Rc<str>,
    /// Those of its fields that can be tweened or compared, in the order of their keys.
    pub parameters: Vec<(Key, Value)>,
    /// The list of built-in filters that the function has returned. In the middle of a tween there is none, and
    /// `parameters` has only what has moved, until the script has called the function with that.
    pub filters: Option<Value>,
    /// The function, and the fields as they were given. Only the script looks into it.
    pub definition: Rc<dyn Any>,
}

/// The built-in filters that a list of filters comes to.
pub fn built_in_filters(filters: &[Value]) -> impl Iterator<Item = &Value> {
    filters.iter().flat_map(|filter| match filter {
        Value::NamedFilter(named) => named.filters.as_ref().map_or(&[][..], Value::as_many),
        built_in => std::slice::from_ref(built_in),
    })
}

/// Whether a value is a list of filters that only the script can tween.
pub fn has_named_filter(value: &Value) -> bool {
    value.as_many().iter().any(|item| matches!(item, Value::NamedFilter(_)))
}

#[derive(Debug)]
pub struct FilterInterpolation {
    start: Rc<NamedFilter>,
    end: Rc<NamedFilter>,
    moving: Moving,
}

#[derive(Debug)]
enum Moving {
    Parameters(Vec<(Key, Interpolation)>),
    /// For parameters with nothing between them, as when one end leaves a field to the function's default.
    Filters(Interpolation),
}

impl FilterInterpolation {
    pub fn new(start: &Rc<NamedFilter>, end: &Rc<NamedFilter>) -> Result<Self> {
        ensure!(start.name == end.name, "a {} cannot turn into a {}", start.name, end.name);
        let filters_of = |filter: &NamedFilter| filter.filters.clone().unwrap_or_else(|| Value::many([]));
        let moving = match moving_parameters(start, end) {
            Some(parameters) if !parameters.is_empty() => Moving::Parameters(parameters),
            _ => Moving::Filters(Interpolation::new(&filters_of(start), &filters_of(end))?),
        };
        Ok(Self { start: start.clone(), end: end.clone(), moving })
    }

    pub fn at(&self, share: f64) -> Value {
        let between =
            |parameters, filters| Rc::new(NamedFilter { parameters, filters, ..NamedFilter::clone(&self.end) });
        Value::NamedFilter(match &self.moving {
            _ if share == 0.0 => self.start.clone(),
            _ if share == 1.0 => self.end.clone(),
            Moving::Parameters(parts) => {
                between(parts.iter().map(|(key, part)| (key.clone(), part.at(share))).collect(), None)
            }
            Moving::Filters(filters) => between(Vec::new(), Some(filters.at(share))),
        })
    }
}

/// The parameters that differ, if both ends have the same keys and there is something between each two values.
fn moving_parameters(start: &NamedFilter, end: &NamedFilter) -> Option<Vec<(Key, Interpolation)>> {
    if start.parameters.len() != end.parameters.len() {
        return None;
    }
    let mut parts = Vec::new();
    for ((key, from), (end_key, to)) in start.parameters.iter().zip(&end.parameters) {
        if key != end_key {
            return None;
        }
        if from != to {
            parts.push((key.clone(), Interpolation::new(from, to).ok()?));
        }
    }
    Some(parts)
}
