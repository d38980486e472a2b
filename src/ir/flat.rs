//! A kernel as a back end wants it: sections of straight-line code, which hand values on in
//! variables.
//!
//! | Skeleton | Sections |
//! |---|---|
//! | map | elements; then a loop and elements again, for each loop |
//! | fold | elements and then lines, for each stage |
//! | tiles | elements for each stage; a stage sees the neighbours of the one before |
//! | step | elements before the step, and elements after it and after its sequel |

use std::collections::BTreeSet;
use std::ops::Range;

use super::code::Builder;
use super::{Code, Element, Extent, Fold, Interned, Kernel, Leaf, Offset, Precision, Reg};
use super::{Skeleton, Source, Statement, Var};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Runs once for each position.
    Elements,
    /// Runs once for each line, when the folds of the section before it are complete.
    Lines,
    /// Runs for each position, as often as the loop with this number says.
    Loop(usize),
}

/// A real number that a section reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Input {
    Leaf { leaf: usize, part: usize },
    Variable(usize),
    Neighbour(usize, Offset),
    Field { fold: usize, field: usize },
    StepResult { part: usize },
}

/// A real number that a section writes, once it has read all of its inputs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Output {
    Store { store: usize, part: usize },
    Variable(usize),
    Term { fold: usize, term: usize },
    StepOperand { part: usize },
}

#[derive(Debug)]
pub struct Section {
    pub role: Role,
    /// From the inputs to the outputs.
    pub code: Code,
    pub inputs: Vec<Input>,
    pub outputs: Vec<Output>,
}

/// What a later stage of a fold does for the elements that an earlier one has computed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Reuse {
    Keep,
    Recompute,
}

#[derive(Debug)]
pub struct FlatLeaf {
    pub leaf: Leaf,
    /// The number of the loop that it is in.
    pub varies_in: Option<usize>,
    /// The first and the last section that reads it.
    pub sections: [usize; 2],
}

#[derive(Debug)]
pub struct FlatFold {
    pub fold: Interned<Fold>,
    /// The section that gives its terms.
    pub section: usize,
    /// The store that takes its states.
    pub store: Option<usize>,
}

#[derive(Debug)]
pub struct Flat {
    pub skeleton: Skeleton,
    pub leaves: Vec<FlatLeaf>,
    pub stores: Vec<(Element, Extent)>,
    pub folds: Vec<FlatFold>,
    /// Each with the role of the section that writes it: a variable of lines has one value a line.
    pub variables: Vec<(Precision, Role)>,
    pub sections: Vec<Section>,
    /// Whether it has numbers of each precision.
    precisions: [bool; Precision::ALL.len()],
}

impl Flat {
    pub fn new(kernel: &Kernel, reuse: Reuse) -> Self {
        let mut flattener = Flattener::new(kernel, reuse);
        // Backwards, so that a section knows what the later ones want of it.
        let sections = (0..flattener.roles.len()).rev().map(|section| flattener.section(section));
        let mut sections: Vec<Section> = sections.collect();
        sections.reverse();
        let mut flat = Self { sections, ..flattener.flat };
        let instrs = flat.sections.iter().flat_map(|section| &section.code.instrs);
        let leaves = flat.leaves.iter().map(|own| own.leaf.element.precision);
        for precision in instrs.map(|instr| instr.precision).chain(leaves) {
            flat.precisions[precision as usize] = true;
        }
        flat
    }

    /// The leaves that a section reads, each once.
    pub fn leaves_of(&self, section: usize) -> impl Iterator<Item = usize> {
        self.sections[section].inputs.iter().filter_map(|input| match *input {
            Input::Leaf { leaf, part: 0 } => Some(leaf),
            _ => None,
        })
    }

    pub fn folds_of(&self, section: usize) -> impl Iterator<Item = (usize, &FlatFold)> {
        self.folds.iter().enumerate().filter(move |(_, fold)| fold.section == section)
    }

    pub fn uses(&self, precision: Precision) -> bool {
        self.precisions[precision as usize]
    }

    /// The variables that a section reads at neighbours.
    pub fn exchanged(&self, section: usize) -> Vec<usize> {
        let inputs = self.sections[section].inputs.iter();
        let variables = inputs.filter_map(|input| {
            if let Input::Neighbour(variable, _) = *input { Some(variable) } else { None }
        });
        BTreeSet::from_iter(variables).into_iter().collect()
    }

    /// The most that they take for a position, in any section.
    pub fn exchanged_bytes(&self) -> u64 {
        let bytes = |section| {
            self.exchanged(section)
                .into_iter()
                .map(|variable| self.variables[variable].0.bytes())
                .sum()
        };
        (0..self.sections.len()).map(bytes).fold(0, Ord::max)
    }

    /// How far from a position the farthest one lies that the results of the first `sections`
    /// depend on: down or up, and right or left.
    pub fn halo(&self, sections: usize) -> [u64; 2] {
        self.sections[..sections].iter().fold([0; 2], |[rows, cols], section| {
            let offsets = section.inputs.iter().filter_map(|input| match input {
                Input::Neighbour(_, offset) => Some(offset),
                _ => None,
            });
            let reach = |axis: fn(&Offset) -> i8| {
                offsets.clone().map(|at| u64::from(axis(at).unsigned_abs())).fold(0, Ord::max)
            };
            [rows + reach(|at| at.down), cols + reach(|at| at.right)]
        })
    }
}

/// What a section has to do with a value.
#[derive(Clone, Copy)]
enum Outlet {
    Store(usize),
    /// From this one on, a variable for each part.
    Variables(usize),
    Terms(usize),
    StepOperand,
}

struct Flattener<'a> {
    kernel: &'a Kernel,
    /// All but the sections.
    flat: Flat,
    roles: Vec<Role>,
    sinks: Vec<Vec<(Var, Outlet)>>,
    /// For each statement, the section that computes it for those after it. Any other section
    /// that needs it computes it itself.
    owners: Vec<Option<usize>>,
    /// For each statement, its first variable.
    variables: Vec<Option<usize>>,
    /// For each leaf and fold, its number.
    numbers: Vec<usize>,
}

impl<'a> Flattener<'a> {
    fn new(kernel: &'a Kernel, reuse: Reuse) -> Self {
        let stores = kernel.stores.iter().map(|store| (kernel.element(store.value), store.extent));
        let flat = Flat {
            skeleton: kernel.skeleton,
            leaves: Vec::new(),
            stores: stores.collect(),
            folds: Vec::new(),
            variables: Vec::new(),
            sections: Vec::new(),
            precisions: Default::default(),
        };
        let count = kernel.statements.len();
        let (owners, variables) = (vec![None; count], vec![None; count]);
        let (roles, sinks, numbers) = (Vec::new(), Vec::new(), vec![0; count]);
        let mut this = Self { kernel, flat, roles, sinks, owners, variables, numbers };
        this.add_section(Role::Elements);
        this.number_leaves();
        match kernel.skeleton {
            Skeleton::Map => this.cut_at_loops(),
            Skeleton::Fold(_) => this.cut_at_folds(reuse),
            Skeleton::Tiles => this.cut_at_neighbours(),
            Skeleton::Step => this.cut_at_step(),
        }
        // All stores come last, so that an output may take the place of an input.
        let last = |role| this.roles.iter().rposition(|&other| other == role).unwrap_or(0);
        for (number, store) in kernel.stores.iter().enumerate() {
            let sink = (store.value, Outlet::Store(number));
            match store.extent {
                Extent::Elements => this.sinks[last(Role::Elements)].push(sink),
                Extent::Lines => this.sinks[last(Role::Lines)].push(sink),
                Extent::States => {
                    this.flat.folds[this.numbers[store.value as usize]].store = Some(number);
                }
            }
        }
        this
    }

    fn statements(&self) -> impl DoubleEndedIterator<Item = (usize, &'a Statement)> + use<'a> {
        self.kernel.statements.iter().enumerate()
    }

    fn add_section(&mut self, role: Role) {
        self.roles.push(role);
        self.sinks.push(Vec::new());
    }

    fn number_leaves(&mut self) {
        let (mut loops, mut within) = (0.., None);
        for (var, statement) in self.statements() {
            match statement {
                Statement::Loop => within = loops.next(),
                Statement::Repeat(_) => within = None,
                Statement::Leaf(leaf) => {
                    self.numbers[var] = self.flat.leaves.len();
                    let (leaf, sections) = (leaf.clone(), [usize::MAX, 0]);
                    self.flat.leaves.push(FlatLeaf { leaf, varies_in: within, sections });
                }
                _ => {}
            }
        }
    }

    fn cut_at_loops(&mut self) {
        for (var, statement) in self.statements() {
            let section = self.roles.len() - 1;
            match statement {
                Statement::Call(..) => self.owners[var] = Some(section),
                Statement::Carried(_, initial) => {
                    let first = self.allocate(var, Role::Elements);
                    self.sinks[section]
                        .extend(initial.map(|value| (value, Outlet::Variables(first))));
                }
                Statement::Loop => self.add_section(Role::Loop(section / 2)),
                Statement::Repeat(updates) => {
                    for &[carried, next] in updates {
                        let first = self.variables[carried as usize].expect("it was declared");
                        self.sinks[section].push((next, Outlet::Variables(first)));
                    }
                    self.add_section(Role::Elements);
                }
                _ => {}
            }
        }
    }

    /// For each statement, the longest chain of folds or neighbours that leads to it.
    fn stages(&self) -> Vec<usize> {
        let mut stages: Vec<usize> = Vec::new();
        for (_, statement) in self.statements() {
            stages.push(match *statement {
                Statement::Field(source, _) | Statement::Neighbour(source, _) => {
                    stages[source as usize] + 1
                }
                _ => statement.operands().iter().map(|&arg| stages[arg as usize]).fold(0, Ord::max),
            });
        }
        stages
    }

    fn cut_at_folds(&mut self, reuse: Reuse) {
        let (Skeleton::Fold(axis), stages) = (self.kernel.skeleton, self.stages()) else { return };
        let stored = self.kernel.stores.iter().filter(|store| store.extent == Extent::Elements);
        let stored = stored.map(|store| store.value as usize);
        let folds = self.statements().filter(|(_, s)| matches!(s, Statement::Fold(..)));
        let last = folds.map(|(var, _)| var).chain(stored.clone()).map(|var| stages[var]).max();
        let last = last.unwrap_or(0);
        self.add_section(Role::Lines);
        for _ in 0..last {
            self.add_section(Role::Elements);
            self.add_section(Role::Lines);
        }

        let mut is_constant: Vec<bool> = Vec::new();
        // The first section of elements that needs each value.
        let mut needed = vec![usize::MAX; stages.len()];
        stored.for_each(|var| needed[var] = 2 * last);
        for (var, statement) in self.statements() {
            is_constant.push(match statement {
                Statement::Leaf(leaf) => leaf.access.is_constant_along(axis),
                Statement::Fold(..) => false,
                _ => statement.operands().iter().all(|&arg| is_constant[arg as usize]),
            });
            if let Statement::Fold(fold, _) = *statement {
                let (number, section) = (self.flat.folds.len(), 2 * stages[var]);
                (self.numbers[var], needed[var]) = (number, section);
                self.flat.folds.push(FlatFold { fold, section, store: None });
                self.sinks[section].push((var as Var, Outlet::Terms(number)));
            } else if is_constant[var] && stages[var] > 0 {
                self.owners[var] = Some(2 * stages[var] - 1);
            }
        }
        for (var, statement) in self.statements().rev().filter(|&(var, _)| !is_constant[var]) {
            for &arg in statement.operands() {
                needed[arg as usize] = needed[arg as usize].min(needed[var]);
            }
            if reuse == Reuse::Keep && matches!(statement, Statement::Call(..)) {
                self.owners[var] = Some(needed[var]);
            }
        }
    }

    fn cut_at_neighbours(&mut self) {
        let stages = self.stages();
        (0..stages.iter().copied().fold(0, Ord::max))
            .for_each(|_| self.add_section(Role::Elements));
        for (var, statement) in self.statements() {
            if !matches!(statement, Statement::Leaf(_)) {
                self.owners[var] = Some(stages[var]);
            }
        }
    }

    fn cut_at_step(&mut self) {
        for (_, statement) in self.statements() {
            if let Statement::Step(_, operand) = *statement {
                self.sinks[self.roles.len() - 1].push((operand, Outlet::StepOperand));
                self.add_section(Role::Elements);
            }
        }
    }

    fn allocate(&mut self, var: usize, role: Role) -> usize {
        let (element, first) = (self.kernel.element(var as Var), self.flat.variables.len());
        self.flat.variables.extend((0..element.parts()).map(|_| (element.precision, role)));
        *self.variables[var].insert(first)
    }

    /// The variables that hold a value, which section `from` is asked for if nobody has been.
    fn import(&mut self, var: usize, from: usize) -> Range<usize> {
        let first = self.variables[var].unwrap_or_else(|| {
            let first = self.allocate(var, self.roles[from]);
            self.sinks[from].push((var as Var, Outlet::Variables(first)));
            first
        });
        first..first + self.kernel.element(var as Var).parts()
    }

    /// Where a section reads a value that it does not compute.
    fn inputs(&mut self, var: usize, section: usize) -> Option<Vec<Input>> {
        let parts = || 0..self.kernel.element(var as Var).parts();
        if let Some(owner) = self.owners[var].filter(|&owner| owner < section) {
            return Some(self.import(var, owner).map(Input::Variable).collect());
        }
        Some(match self.kernel.statements[var] {
            Statement::Leaf(_) => {
                let [first, last] = &mut self.flat.leaves[self.numbers[var]].sections;
                (*first, *last) = (section, section.max(*last));
                parts().map(|part| Input::Leaf { leaf: self.numbers[var], part }).collect()
            }
            Statement::Carried(..) => self.import(var, 0).map(Input::Variable).collect(),
            Statement::Field(fold, field) => {
                vec![Input::Field { fold: self.numbers[fold as usize], field: field.into() }]
            }
            Statement::Neighbour(source, offset) => {
                let variables = self.import(source as usize, section - 1);
                variables.map(|variable| Input::Neighbour(variable, offset)).collect()
            }
            Statement::Step(..) => parts().map(|part| Input::StepResult { part }).collect(),
            _ => return None,
        })
    }

    fn section(&mut self, section: usize) -> Section {
        let sinks = std::mem::take(&mut self.sinks[section]);
        let mut needed = vec![false; self.owners.len()];
        sinks.iter().for_each(|&(var, _)| needed[var as usize] = true);
        let mut work = Vec::new();
        for (var, statement) in self.statements().rev() {
            if needed[var] {
                let inputs = self.inputs(var, section);
                if inputs.is_none() {
                    statement.operands().iter().for_each(|&arg| needed[arg as usize] = true);
                }
                work.push((var, statement, inputs));
            }
        }

        let (mut builder, mut inputs) = (Builder::default(), Vec::new());
        let mut values: Vec<Vec<Reg>> = vec![Vec::new(); needed.len()];
        for (var, statement, read) in work.into_iter().rev() {
            let args = statement.operands().iter().flat_map(|&arg| &values[arg as usize]);
            let args: Vec<Reg> = args.copied().collect();
            values[var] = match (read, statement) {
                (Some(read), _) => {
                    let precision = self.kernel.element(var as Var).precision;
                    let params = inputs.len() as u32..(inputs.len() + read.len()) as u32;
                    inputs.extend(read);
                    params.map(|n| builder.push(precision, Source::Param(n))).collect()
                }
                (_, Statement::Call(formula, _)) => builder.inline(&formula.code, &args),
                (_, Statement::Fold(fold, _)) => builder.inline(&fold.lift, &args),
                _ => unreachable!("nothing else is computed"),
            };
        }

        let (mut results, mut outputs) = (Vec::new(), Vec::new());
        for (var, sink) in sinks {
            results.extend(&values[var as usize]);
            outputs.extend((0..values[var as usize].len()).map(|part| match sink {
                Outlet::Store(store) => Output::Store { store, part },
                Outlet::Variables(first) => Output::Variable(first + part),
                Outlet::Terms(fold) => Output::Term { fold, term: part },
                Outlet::StepOperand => Output::StepOperand { part },
            }));
        }
        Section { role: self.roles[section], code: builder.finish(&results), inputs, outputs }
    }
}
