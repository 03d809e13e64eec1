//! The memory that one scene may use.

use std::cell::Cell;
use std::ops::Deref;
use std::rc::Rc;

use anyhow::{Result, ensure};

/// Clones share the account.
#[derive(Clone, Debug)]
pub struct Budget(Rc<Account>);

#[derive(Debug)]
struct Account {
    limit: usize,
    charged: Cell<usize>,
    /// What the script's own heap holds, as last reported.
    script: Cell<usize>,
}

impl Budget {
    pub fn new(limit: usize) -> Self {
        Self(Rc::new(Account { limit, charged: Cell::new(0), script: Cell::new(0) }))
    }

    pub fn limit(&self) -> usize {
        self.0.limit
    }

    pub fn charged(&self) -> usize {
        self.0.charged.get()
    }

    pub fn report_script_heap(&self, bytes: usize) {
        self.0.script.set(bytes);
    }

    pub fn room(&self) -> usize {
        self.0.limit.saturating_sub(self.charged() + self.0.script.get())
    }

    pub fn exhausted(&self) -> String {
        format!("not enough memory: the scene may use {} MiB (--memory raises that)", self.0.limit >> 20)
    }

    /// Fails unless `bytes` more would fit.
    pub fn admit(&self, bytes: usize) -> Result<()> {
        ensure!(bytes <= self.room(), self.exhausted());
        Ok(())
    }

    pub fn charge(&self, bytes: usize) -> Result<Charge> {
        let mut charge = Charge { budget: self.clone(), bytes: 0 };
        charge.resize(bytes).map(|()| charge)
    }

    pub fn hold<T>(&self, value: T, bytes: usize) -> Result<Rc<Charged<T>>> {
        Ok(Rc::new(Charged { value, _charge: Some(self.charge(bytes)?) }))
    }
}

/// Memory that counts against a budget until this is dropped.
#[derive(Debug)]
pub struct Charge {
    budget: Budget,
    bytes: usize,
}

impl Charge {
    pub fn resize(&mut self, bytes: usize) -> Result<()> {
        self.budget.admit(bytes.saturating_sub(self.bytes))?;
        self.budget.0.charged.set(self.budget.charged() - self.bytes + bytes);
        self.bytes = bytes;
        Ok(())
    }
}

impl Drop for Charge {
    fn drop(&mut self) {
        self.budget.0.charged.set(self.budget.charged() - self.bytes);
    }
}

/// A value with the charge for its memory.
#[derive(Debug)]
pub struct Charged<T> {
    value: T,
    _charge: Option<Charge>,
}

impl<T> Charged<T> {
    /// For a value that is small, or that takes the place of one that was charged for.
    pub fn free(value: T) -> Rc<Self> {
        Rc::new(Self { value, _charge: None })
    }
}

impl<T> Deref for Charged<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}
