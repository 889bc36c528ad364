//! A record's values. Most fields are empty, and only the filled ones take room.

use std::ops::Index;

use crate::Value;

/// One for each of a collection's fields, in their order. `None` is unknown.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Values {
    fields: u32,
    /// A bit for each field that is filled.
    marks: u32,
    /// All are `Some`, so that they can be lent as a field's value is.
    filled: Vec<Option<Value>>,
}

impl Values {
    /// For so many fields, all empty.
    pub(crate) fn unknown(fields: usize) -> Self {
        Self { fields: fields as u32, marks: 0, filled: Vec::new() }
    }

    /// Fills or erases the field at `position`.
    pub(crate) fn set(&mut self, position: usize, value: Option<Value>) {
        let place = self.place(position);
        match (self.is_filled(position), &value) {
            (true, Some(_)) => self.filled[place] = value,
            (true, None) => drop(self.filled.remove(place)),
            (false, Some(_)) => self.filled.insert(place, value),
            (false, None) => {}
        }
        if self.filled.len() != self.marks.count_ones() as usize {
            self.marks ^= 1 << position;
        }
    }

    /// The value of each field.
    pub fn iter(&self) -> impl Iterator<Item = &Option<Value>> {
        (0..self.fields as usize).map(|position| &self[position])
    }

    fn is_filled(&self, position: usize) -> bool {
        self.marks & (1 << position) != 0
    }

    /// How many filled fields come before `position`.
    fn place(&self, position: usize) -> usize {
        (self.marks & ((1 << position) - 1)).count_ones() as usize
    }
}

impl Index<usize> for Values {
    type Output = Option<Value>;

    fn index(&self, position: usize) -> &Option<Value> {
        if self.is_filled(position) { &self.filled[self.place(position)] } else { &None }
    }
}

#[test]
fn values_read_as_a_plain_list_would_after_any_changes() {
    let fields = senn_core::Collection::ALL.map(|it| it.fields().len()).into_iter().max().unwrap();
    assert!(fields < u32::BITS as usize);
    let (mut values, mut plain) = (Values::unknown(fields), vec![None; fields]);
    let mut random = fastrand::Rng::with_seed(1);
    for step in 0..2000 {
        let (position, value) =
            (random.usize(..fields), random.bool().then_some(Value::Integer(step)));
        values.set(position, value.clone());
        plain[position] = value;
        assert!(values.iter().eq(&plain));
    }
}
