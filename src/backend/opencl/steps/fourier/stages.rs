//! The stages of a pass, as straight-line code in the terms of `fourier.cl`.

use super::butterfly::{Butterflies, Name};
use super::shape::PassShape;
use super::{FourierPass, Sequel};

/// The body of the macro `STAGES`.
pub fn source(pass: FourierPass) -> String {
    // A pass that sums goes through its stages again for each row.
    let (code, has_shared) = (Butterflies::new(pass.precision), pass.sums_powers());
    let mut stages = Stages { code, pass, who: "reader", has_shared };
    stages.write();
    stages.code.text
}

/// One of the points that a work item holds.
#[derive(Clone)]
struct Point {
    /// Its place in the line is this variable plus `offset`.
    base: Name,
    offset: u32,
    /// Lanes with no butterfly left repeat the last one. This keeps them from storing it.
    guard: String,
    /// Its place in the line of lane 0.
    first: u32,
    value: Name,
}

impl Point {
    fn place(&self) -> String {
        format!("{} + {}", self.base, self.offset)
    }
}

struct Stages {
    code: Butterflies,
    pass: FourierPass,
    /// The role in which the item holds its points.
    who: &'static str,
    /// Whether other items may still be reading local memory.
    has_shared: bool,
}

impl Stages {
    fn write(&mut self) {
        let FourierPass { shape, first, sequel, .. } = self.pass;
        let radices = shape.radices();
        let mut points = self.operands(radices[0]);
        self.map(&mut points, |point| format!("FETCH({})", point.place()));
        if self.pass.evens_out {
            self.code.line(format_args!("if (shrunk) {{"));
            for point in &points {
                self.code.line(format_args!("{} *= EVEN_OUT({});", point.value, point.place()));
            }
            self.code.line(format_args!("}}"));
        }
        if self.pass.starts {
            self.scale(&mut points, 0);
        }
        if self.pass.starts && self.pass.chirp {
            self.map(&mut points, |point| format!("CHIRPED({}, {})", point.place(), point.value));
        }
        if !first {
            points.chunks_mut(radices[0] as usize).for_each(|own| self.rotate(own));
        }
        points = self.transform(points, &radices);

        if matches!(sequel, Sequel::Chirp | Sequel::Transform) {
            self.map(&mut points, |point| format!("BETWEEN({}, {})", point.place(), point.value));
            points = self.regroup(points, [radices[radices.len() - 1], radices[0]]);
            self.code.line(format_args!("LOAD_AFRESH;"));
            if sequel == Sequel::Transform {
                self.scale(&mut points, 1);
            }
            points = self.transform(points, &radices);
        }
        if self.pass.paired {
            self.untangle(&mut points);
        }
        if self.pass.sums_powers() {
            self.sum_powers(&points);
        } else {
            points.iter().for_each(|point| self.output(point, &point.value));
        }
    }

    fn output(&mut self, point: &Point, value: &str) {
        self.code.line(format_args!("{}OUTPUT({}, {value});", point.guard, point.place()));
    }

    fn sum_powers(&mut self, points: &[Point]) {
        self.code.line(format_args!("if (ROW_EXISTS) {{"));
        for (n, point) in points.iter().enumerate() {
            self.code.line(format_args!("ADD_POWER({n}, {});", point.value));
        }
        self.code.line(format_args!("}} if (IS_LAST_TERM) {{"));
        for (n, point) in points.iter().enumerate() {
            self.output(point, &format!("POWER({n})"));
        }
        self.code.line(format_args!("}}"));
    }

    fn map(&mut self, points: &mut [Point], value: impl Fn(&Point) -> String) {
        points
            .iter_mut()
            .for_each(|point| point.value = self.code.name(format_args!("{}", value(point))));
    }

    /// Brings the operand of the kernel's first or second transform into range.
    fn scale(&mut self, points: &mut [Point], transform: u32) {
        self.code.line(format_args!("largest = 0;"));
        points.iter().for_each(|point| {
            self.code.line(format_args!("MEASURE({transform}, {});", point.value))
        });
        self.code.line(format_args!("CHOOSE_SCALE({transform});"));
        self.map(points, |point| format!("SCALED({transform}, {})", point.value));
    }

    /// The points of an item's butterflies, one butterfly after another. They have no values yet.
    fn operands(&mut self, radix: u32) -> Vec<Point> {
        let PassShape { points, lanes, .. } = self.pass.shape;
        let (count, mut all) = (points / radix, Vec::new());
        for start in (0..count).step_by(lanes as usize) {
            let (mut index, mut guard) = (format!("{}.lane + {start}u", self.who), String::new());
            if start + lanes > count {
                guard = format!("if ({index} < {count}u) ");
                index = format!("min({index}, {}u)", count - 1);
            }
            let base = self.code.declare("uint", format_args!("{index}"));
            all.extend((0..points).step_by(count as usize).map(|offset| {
                let (base, guard) = (base.clone(), guard.clone());
                Point { base, offset, guard, first: start + offset, value: Name::new() }
            }));
        }
        all
    }

    /// From the operands of the first stage to the results of the last.
    fn transform(&mut self, mut points: Vec<Point>, radices: &[u32]) -> Vec<Point> {
        // The length of the transforms made so far, and where the stage's part of the table starts.
        let (mut done, mut twiddles) = (1, 0);
        for (stage, &radix) in radices.iter().enumerate() {
            for own in points.chunks_mut(radix as usize) {
                self.butterfly(own, done, twiddles);
            }
            if let Some(&next) = radices.get(stage + 1) {
                points = self.exchange(&points, [done, radix], next);
            }
            twiddles += if done > 1 { (radix - 1) * done } else { 0 };
            done *= radix;
        }
        points
    }

    fn butterfly(&mut self, points: &mut [Point], done: u32, twiddles: u32) {
        let (index, span) = (points[0].base.clone(), done * points.len() as u32);
        let turned = |(q, point): (u32, &Point)| match (done, q) {
            (1, _) | (_, 0) => point.value.clone(),
            _ => self.code.name(format_args!(
                "times({}, TWIDDLE({} + {index} % {done}))",
                point.value,
                twiddles + (q - 1) * done
            )),
        };
        let operands: Vec<Name> = (0..).zip(&*points).map(turned).collect();
        let base = match span == self.pass.shape.points {
            true => index,
            false => self
                .code
                .declare("uint", format_args!("{index} / {done} * {span} + {index} % {done}")),
        };
        for ((q, point), value) in (0..).zip(points).zip(self.code.transform(&operands)) {
            (point.base, point.offset, point.value) = (base.clone(), q * done, value);
        }
    }

    /// From the transform of a real row's pairs to the row's own. Each bin needs its mirror image.
    fn untangle(&mut self, points: &mut [Point]) {
        self.code.line(format_args!("LAST_BIN({});", points[0].value));
        let mut mirrors = points.to_vec();
        self.map(&mut mirrors, |_| "0".into());
        for part in self.pass.shape.parts() {
            self.code.line(format_args!("barrier(CLK_LOCAL_MEM_FENCE);"));
            for Point { base, offset, guard, value, .. } in &*points {
                self.code
                    .line(format_args!("{guard}SHARED(writer, {base}, {offset}) = {value}{part};"));
            }
            self.code.line(format_args!("barrier(CLK_LOCAL_MEM_FENCE);"));
            for point in &mirrors {
                self.code.line(format_args!("{}{part} = MIRROR({});", point.value, point.place()));
            }
        }
        for (point, mirror) in points.iter_mut().zip(mirrors) {
            let (place, own, mirror) = (point.place(), &point.value, mirror.value);
            point.value = self.code.name(format_args!("UNTANGLED({place}, {own}, {mirror})"));
        }
    }

    /// From the results of a transform's last stage to the operands of a first, given those radices.
    fn regroup(&mut self, results: Vec<Point>, radices @ [last, first]: [u32; 2]) -> Vec<Point> {
        let PassShape { points, lanes, .. } = self.pass.shape;
        if last != first && radices.iter().any(|radix| !(points / radix).is_multiple_of(lanes)) {
            return self.exchange(&results, [points / last, last], first);
        }
        // Each item has the right points already.
        let mut operands = self.operands(first);
        for point in &mut operands {
            let same = results.iter().find(|result| result.first == point.first);
            point.value = same.expect("both stages give a lane the same points").value.clone();
        }
        operands
    }

    /// Through local memory, from a stage with this `radix` to one with the `next`.
    fn exchange(&mut self, results: &[Point], [done, radix]: [u32; 2], next: u32) -> Vec<Point> {
        let (shape, sender) = (self.pass.shape, std::mem::replace(&mut self.who, "writer"));
        let (window, mut operands) = (shape.window(), self.operands(next));
        self.map(&mut operands, |_| "0".into());
        let (span, gap) = (done * radix, shape.gap([done, radix], self.pass.precision));
        let spaced = |place: u32| i64::from(place + place / span * gap);
        for (part, start) in shape.parts().iter().flat_map(|part| {
            (0..shape.points).step_by(window as usize).map(move |start| (part, start))
        }) {
            let cell = |who: &str, point: &Point| {
                let (base, offset) = (&point.base, spaced(point.offset) - spaced(start));
                format!("SHARED({who}, {base} + {base} / {span} * {gap}, {offset})")
            };
            let test = |place: &str| match window == shape.points {
                true => String::new(),
                false => format!("if ({place} - {start} < {window}u) "),
            };
            if std::mem::replace(&mut self.has_shared, true) {
                self.code.line(format_args!("barrier(CLK_LOCAL_MEM_FENCE);"));
            }
            for point in results {
                // If it can, one test serves a whole butterfly.
                let tested =
                    if window.is_multiple_of(span) { point.base.clone() } else { point.place() };
                let (guard, value) = (&point.guard, &point.value);
                self.code.line(format_args!(
                    "{guard}{}{} = {value}{part};",
                    test(&tested),
                    cell(sender, point)
                ));
            }
            self.code.line(format_args!("barrier(CLK_LOCAL_MEM_FENCE);"));
            for point in &operands {
                let ends = [point.offset, point.offset + shape.points / next - 1];
                let test = match ends.map(|end| (start..start + window).contains(&end)) {
                    [false, false] => continue,
                    [true, true] => String::new(),
                    _ => test(&point.place()),
                };
                self.code.line(format_args!(
                    "{test}{}{part} = {};",
                    point.value,
                    cell(self.who, point)
                ));
            }
        }
        operands
    }

    /// By the twiddle factors between passes. Looking them all up would cost more than the data does,
    /// so most are products of a few.
    fn rotate(&mut self, points: &mut [Point]) {
        let mut roots = vec![self.code.name(format_args!("ROOT({})", points[0].base))];
        while roots.len() < points.len() {
            let step = self.code.name(format_args!("ROOT({})", points[roots.len()].offset));
            for lower in 0..roots.len().min(points.len() - roots.len()) {
                roots.push(self.code.name(format_args!("times({}, {step})", roots[lower])));
            }
        }
        for (point, root) in points.iter_mut().zip(roots) {
            point.value = self.code.name(format_args!("times({}, {root})", point.value));
        }
    }
}
