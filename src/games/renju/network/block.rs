//! A residual block that passes messages along [links](super::links), as a graph network does.
//!
//! Half of a point's channels travel along the mover's links, and half along the opponent's. Each
//! is weighted by the link's kind. A dense layer then mixes what a point has with what it received.

use bytemuck::{Pod, Zeroable};

use super::{
    Aligned, CHANNELS, CONTEXTS, Features,
    links::{KINDS, Link, Links},
    vector::{add, add_outer_products, add_pairwise, add_products, gate, transposed},
};

/// The channels of one side's messages.
const HALF: usize = CHANNELS / 2;

/// The parameters of one block. A matrix has a row for each input.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Block {
    /// For each side and each kind of link.
    pub carry: [[[f32; HALF]; KINDS]; 2],
    pub own: [Features; CHANNELS],
    pub received: [Features; CHANNELS],
    pub context: [Features; CONTEXTS],
}

/// What a block made of one position, point by point.
#[derive(Clone, Default)]
pub struct Activations {
    messages: Vec<Aligned>,
    pub outputs: Vec<Aligned>,
}

/// A block's matrices with a row for each output, for the way back.
pub struct Transposed {
    own: [Features; CHANNELS],
    received: [Features; CHANNELS],
}

impl Block {
    /// A block that changes nothing until it is trained.
    pub fn idle(rng: &mut fastrand::Rng) -> Self {
        let mut block = Self::zeroed();
        for kinds in &mut block.carry {
            for (kind, weights) in kinds.iter_mut().enumerate() {
                // The kinds with more stones come later. They are rarer, and matter more.
                let scale = [0.05, 0.2, 0.4][3 * kind / KINDS];
                weights.fill_with(|| scale * (0.5 + rng.f32()));
            }
        }
        block
    }

    pub fn transposed(&self) -> Transposed {
        Transposed { own: transposed(&self.own), received: transposed(&self.received) }
    }

    /// Adds to `sums` what each point receives when all send their `features`.
    #[inline(always)]
    fn pass_messages(&self, sums: &mut [Aligned], features: &[Aligned], links: &[Links; 2]) {
        let features = &features[..sums.len()];
        for (side, links) in links.iter().enumerate() {
            for Link { from, to, kind } in links.iter() {
                let carry = self.carry[side][kind];
                let (sent, returned) = (*half(&features[from], side), *half(&features[to], side));
                add_pairwise(half_mut(&mut sums[to], side), &carry, &sent);
                add_pairwise(half_mut(&mut sums[from], side), &carry, &returned);
            }
        }
    }

    #[inline(always)]
    pub fn forward(&self, made: &mut Activations, inputs: &[Aligned], links: &[Links; 2], context: usize) {
        made.messages.clear();
        made.messages.resize(inputs.len(), Aligned::ZERO);
        self.pass_messages(&mut made.messages, inputs, links);

        made.outputs.clear();
        for input in inputs {
            let mut sums = input.0;
            add(&mut sums, &self.context[context]);
            made.outputs.push(Aligned(sums));
        }
        add_products(&mut made.outputs, inputs, &self.own);
        add_products(&mut made.outputs, &made.messages, &self.received);
        for output in bytemuck::cast_slice_mut::<_, f32>(&mut made.outputs) {
            *output = if *output > 0.0 { *output } else { 0.0 };
        }
    }

    /// Turns the slopes of the outputs, in `flow.slopes`, into those of the inputs, and adds to those of the weights.
    #[inline(always)]
    pub fn backward(&self, transposed: &Transposed, weight_slopes: &mut Self, flow: &mut Flow, seen: Seen) {
        let Seen { inputs, made, links, context } = seen;
        let Flow { slopes, sum_slopes, message_slopes } = flow;
        for (slope, output) in slopes.iter_mut().zip(&made.outputs) {
            slope.0 = gate(slope.0, &output.0);
            add(&mut weight_slopes.context[context], &slope.0);
        }
        sum_slopes.clone_from(slopes);
        add_outer_products(&mut weight_slopes.own, inputs, sum_slopes);
        add_outer_products(&mut weight_slopes.received, &made.messages, sum_slopes);

        message_slopes.clear();
        message_slopes.resize(inputs.len(), Aligned::ZERO);
        add_products(message_slopes, sum_slopes, &transposed.received);
        for (side, links) in links.iter().enumerate() {
            for Link { from, to, kind } in links.iter() {
                let mut carry = weight_slopes.carry[side][kind];
                add_pairwise(&mut carry, half(&message_slopes[to], side), half(&inputs[from], side));
                add_pairwise(&mut carry, half(&message_slopes[from], side), half(&inputs[to], side));
                weight_slopes.carry[side][kind] = carry;
            }
        }
        add_products(slopes, sum_slopes, &transposed.own);
        // A link carries the same both ways, so going back along it is the same as going forward.
        self.pass_messages(slopes, message_slopes, links);
    }
}

/// What a block was given on the way forward, and what it made of that.
pub struct Seen<'a> {
    pub inputs: &'a [Aligned],
    pub made: &'a Activations,
    pub links: &'a [Links; 2],
    pub context: usize,
}

/// The slopes on their way back through the blocks, point by point, with room for the steps between.
#[derive(Default)]
pub struct Flow {
    pub slopes: Vec<Aligned>,
    sum_slopes: Vec<Aligned>,
    message_slopes: Vec<Aligned>,
}

#[inline(always)]
fn half(features: &Aligned, side: usize) -> &[f32; HALF] {
    &features.0.as_chunks().0[side]
}

#[inline(always)]
fn half_mut(features: &mut Aligned, side: usize) -> &mut [f32; HALF] {
    &mut features.0.as_chunks_mut().0[side]
}
