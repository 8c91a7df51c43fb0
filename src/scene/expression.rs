//! Evaluates Expressions. Every value is a real: true is 1, and anything but 0 is true.

use std::collections::hash_map::Entry;
use std::f64::consts::PI;
use std::sync::{Mutex, PoisonError};

use rustc_hash::FxHashMap;

use crate::graph::{Handle, Object, Value};
use crate::schema::Class;

/// A function that took this many steps to work out is remembered, since many Control Links may
/// share it. Remembering every one would cost each instance of a model the size of its Expressions.
const COSTLY: usize = 64;

/// The values of the Variables of one scope. One that is absent is unknown.
///
/// Placements with equal values share one, and so what it remembers. Its address tells it apart.
#[derive(Debug, Default)]
pub(crate) struct Variables {
    values: Vec<(Handle, f64)>,
    remembered: Mutex<FxHashMap<Handle, Outcome>>,
}

type Outcome = Result<Option<f64>, Cyclic>;

/// A cycle makes every Expression that reaches it unknown, so that an outcome does not depend on where the evaluation began.
#[derive(Clone, Copy, Debug)]
struct Cyclic;

impl FromIterator<(Handle, f64)> for Variables {
    fn from_iter<I: IntoIterator<Item = (Handle, f64)>>(values: I) -> Self {
        let mut values: Vec<_> = values.into_iter().collect();
        values.sort_by_key(|(variable, _)| *variable);
        Self { values, ..Self::default() }
    }
}

impl Variables {
    /// Its values as the key of a map.
    pub(super) fn bits(&self) -> Vec<(Handle, u64)> {
        self.values.iter().map(|&(variable, value)| (variable, value.to_bits())).collect()
    }

    /// `None` if the value is unknown or not finite, or some function in it is its own argument.
    pub fn evaluate(&self, expression: Object<'_>) -> Option<f64> {
        if !expression.is_a(Class::PredefinedFunction) {
            return self.leaf(expression);
        }
        let mut remembered = self.remembered.lock().unwrap_or_else(PoisonError::into_inner);
        let mut outcomes = FxHashMap::<_, Outcome>::default();
        // Only the steps that asking again would repeat. A function notes them on entry.
        let mut steps = 0_usize;
        let mut stack = vec![(expression, None)];
        while let Some((next, entered)) = stack.pop() {
            steps += 1;
            let arguments = || next.components_of(Class::Expression);
            if let Some(before) = entered {
                let values: Result<Vec<_>, _> = arguments().map(|it| outcomes[&it]).collect();
                let outcome = values.map(|values| {
                    apply(next.label("function")?, &values).filter(|value| value.is_finite())
                });
                outcomes.insert(next, outcome);
                if steps - before >= COSTLY {
                    remembered.insert(next.handle(), outcome);
                    steps = before;
                }
            } else if let Entry::Vacant(unseen) = outcomes.entry(next) {
                if !next.is_a(Class::PredefinedFunction) {
                    unseen.insert(Ok(self.leaf(next)));
                } else if let Some(&outcome) = remembered.get(&next.handle()) {
                    unseen.insert(outcome);
                } else {
                    // Only its own arguments can meet it before it is left.
                    unseen.insert(Err(Cyclic));
                    stack.push((next, Some(steps)));
                    stack.extend(arguments().map(|argument| (argument, None)));
                }
            }
        }
        outcomes[&expression].ok()?
    }

    fn leaf(&self, expression: Object<'_>) -> Option<f64> {
        let value = match expression.class() {
            Class::Literal => expression.field("value").and_then(Value::choice)?.1.as_f64()?,
            Class::Variable => {
                let index = self.values.binary_search_by_key(&expression.handle(), |it| it.0);
                self.values[index.ok()?].1
            }
            _ => return None,
        };
        value.is_finite().then_some(value)
    }
}

fn apply(function: &str, arguments: &[Option<f64>]) -> Option<f64> {
    let truth = |value: Option<f64>| value.map(|value| value != 0.0);
    match (function, arguments) {
        ("PI", []) => Some(PI),
        ("IF", &[condition, then, otherwise]) => {
            if truth(condition)? {
                then
            } else {
                otherwise
            }
        }
        ("AND", &[a, b]) if [a, b].map(truth).contains(&Some(false)) => Some(0.0),
        ("OR", &[a, b]) if [a, b].map(truth).contains(&Some(true)) => Some(1.0),
        (_, &[a]) => unary(function, a?),
        (_, &[a, b]) => binary(function, a?, b?),
        _ => None,
    }
}

fn unary(function: &str, a: f64) -> Option<f64> {
    Some(match function {
        "COSINE" => a.cos(),
        "SINE" => a.sin(),
        "TANGENT" => a.tan(),
        "ARCCOSINE" => a.acos(),
        "ARCSINE" => a.asin(),
        "ARCTANGENT" => a.atan(),
        "ABSOLUTE" => a.abs(),
        "EXPONENT" => a.exp(),
        "LN" => a.ln(),
        "SQRT" => a.sqrt(),
        "NOT" => (a == 0.0).into(),
        _ => return None,
    })
}

fn binary(function: &str, a: f64, b: f64) -> Option<f64> {
    Some(match function {
        "ADD" => a + b,
        "DIVIDE" => a / b,
        "MODULO" => a % b,
        "MULTIPLY" => a * b,
        "SUBTRACT" => a - b,
        "ARCTANGENT2" => a.atan2(b),
        "HYPOTENUSE" => a.hypot(b),
        "LOG" if b > 0.0 => a.log(b),
        "POWER" => a.powf(b),
        "MAXIMUM" => a.max(b),
        "MINIMUM" => a.min(b),
        "EQUAL" => (a == b).into(),
        "GREATER_THAN" => (a > b).into(),
        "GREATER_THAN_OR_EQUAL" => (a >= b).into(),
        "LESS_THAN" => (a < b).into(),
        "LESS_THAN_OR_EQUAL" => (a <= b).into(),
        "NOT_EQUAL" => (a != b).into(),
        "AND" => (a != 0.0 && b != 0.0).into(),
        "OR" => (a != 0.0 || b != 0.0).into(),
        "EXCLUSIVE_OR" => ((a != 0.0) != (b != 0.0)).into(),
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::graph::sketch::Sketch;

    #[test]
    fn only_three_functions_look_past_an_unknown_argument() {
        assert_eq!(apply("AND", &[None, Some(0.0)]), Some(0.0));
        assert_eq!(apply("AND", &[None, Some(1.0)]), None);
        assert_eq!(apply("OR", &[Some(-2.0), None]), Some(1.0));
        assert_eq!(apply("OR", &[Some(0.0), None]), None);
        assert_eq!(apply("IF", &[Some(0.0), None, Some(7.0)]), Some(7.0));
        assert_eq!(apply("IF", &[None, Some(7.0), Some(7.0)]), None);
        assert_eq!(apply("MULTIPLY", &[None, Some(0.0)]), None);
    }

    #[test]
    fn arguments_keep_their_order_and_count() {
        assert_eq!(apply("MODULO", &[Some(-7.0), Some(4.0)]), Some(-3.0));
        assert_eq!(apply("LOG", &[Some(8.0), Some(2.0)]), Some(3.0));
        assert_eq!(apply("ARCTANGENT2", &[Some(1.0), Some(0.0)]), Some(PI / 2.0));
        assert_eq!(apply("ADD", &[Some(1.0)]), None);
        assert_eq!(apply("PI", &[Some(1.0)]), None);
    }

    #[test]
    fn deep_shared_and_cyclic_expressions_end() {
        let mut sketch = Sketch::default();
        let maximum = json!({"value_type": "REAL", "function": "MAXIMUM"});
        let mut top = sketch.object(Class::Literal, json!({"value": {"LONG_FLOAT": 2.5}}));
        for _ in 0..20_000 {
            let argument = std::mem::replace(
                &mut top,
                sketch.object(Class::PredefinedFunction, maximum.clone()),
            );
            sketch.attach(top, argument, None);
            sketch.attach(top, argument, None);
        }
        let cyclic = sketch.object(Class::PredefinedFunction, maximum);
        sketch.attach(cyclic, top, None);
        sketch.attach(cyclic, cyclic, None);
        let variables = Variables::default();
        let value = |handle| variables.evaluate(sketch.transmittal.object(handle).unwrap());
        for _ in 0..2 {
            assert_eq!((value(top), value(cyclic)), (Some(2.5), None));
        }
        // Each function takes three steps.
        assert_eq!(variables.remembered.lock().unwrap().len(), 20_000 / COSTLY.div_ceil(3));
    }

    #[test]
    fn a_cycle_is_unknown_wherever_it_is_entered() {
        let mut sketch = Sketch::default();
        let or = json!({"value_type": "BOOLEAN", "function": "OR"});
        let yes = sketch.object(Class::Literal, json!({"value": {"BOOLEAN": true}}));
        let ring = [(); 100].map(|()| sketch.object(Class::PredefinedFunction, or.clone()));
        for (index, &function) in ring.iter().enumerate() {
            sketch.attach(function, yes, None);
            sketch.attach(function, ring[(index + 1) % ring.len()], None);
        }
        let variables = Variables::default();
        let value = |handle| variables.evaluate(sketch.transmittal.object(handle).unwrap());
        assert_eq!(ring.map(value), [None; 100]);
    }
}
