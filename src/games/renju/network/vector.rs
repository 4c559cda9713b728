//! Sums and products of short vectors. The lengths are constants, so each loop becomes a few vector instructions.

use super::{Aligned, CHANNELS, Features};

#[inline(always)]
pub fn add<const N: usize>(sums: &mut [f32; N], terms: &[f32; N]) {
    for i in 0..N {
        sums[i] += terms[i];
    }
}

#[inline(always)]
pub fn add_scaled<const N: usize>(sums: &mut [f32; N], factor: f32, terms: &[f32; N]) {
    for i in 0..N {
        sums[i] += factor * terms[i];
    }
}

#[inline(always)]
pub fn add_pairwise<const N: usize>(sums: &mut [f32; N], factors: &[f32; N], terms: &[f32; N]) {
    for i in 0..N {
        sums[i] += factors[i] * terms[i];
    }
}

/// Adds `inputs` times a matrix that has a row for each.
#[inline(always)]
pub fn add_product<const M: usize, const N: usize>(sums: &mut [f32; N], inputs: &[f32; M], matrix: &[[f32; N]; M]) {
    // Two running sums, so that one addition need not wait for the last.
    let mut even = *sums;
    let mut odd = [0.0; N];
    for pair in 0..M / 2 {
        add_scaled(&mut even, inputs[2 * pair], &matrix[2 * pair]);
        add_scaled(&mut odd, inputs[2 * pair + 1], &matrix[2 * pair + 1]);
    }
    add(&mut even, &odd);
    *sums = even;
}

/// [`add_product`] for each of many points. Two at a time share each row that is loaded.
#[inline(always)]
pub fn add_products(sums: &mut [Aligned], inputs: &[Aligned], matrix: &[Features; CHANNELS]) {
    let (sum_pairs, last_sums) = sums.as_chunks_mut::<2>();
    let (input_pairs, last_inputs) = inputs.as_chunks::<2>();
    for (sums, [first_inputs, second_inputs]) in sum_pairs.iter_mut().zip(input_pairs) {
        let [mut first, mut second] = *sums;
        for (channel, row) in matrix.iter().enumerate() {
            add_scaled(&mut first.0, first_inputs.0[channel], row);
            add_scaled(&mut second.0, second_inputs.0[channel], row);
        }
        *sums = [first, second];
    }
    for (sums, inputs) in last_sums.iter_mut().zip(last_inputs) {
        add_product(&mut sums.0, &inputs.0, matrix);
    }
}

/// Adds the slopes of a matrix that [`add_products`] was given `inputs` for, from the `slopes` of its sums.
#[inline(always)]
pub fn add_outer_products(matrix_slopes: &mut [Features; CHANNELS], inputs: &[Aligned], slopes: &[Aligned]) {
    for (pair, rows) in matrix_slopes.as_chunks_mut::<2>().0.iter_mut().enumerate() {
        let [mut first, mut second] = *rows;
        for (inputs, slopes) in inputs.iter().zip(slopes) {
            add_scaled(&mut first, inputs.0[2 * pair], &slopes.0);
            add_scaled(&mut second, inputs.0[2 * pair + 1], &slopes.0);
        }
        *rows = [first, second];
    }
}

pub fn transposed<const M: usize, const N: usize>(matrix: &[[f32; N]; M]) -> [[f32; M]; N] {
    std::array::from_fn(|column| std::array::from_fn(|row| matrix[row][column]))
}

/// Adds the slopes of a matrix that [`add_product`] was given `inputs` for, from the `slopes` of its sums.
#[inline(always)]
pub fn add_outer_product<const M: usize, const N: usize>(
    matrix_slopes: &mut [[f32; N]; M],
    inputs: &[f32; M],
    &slopes: &[f32; N],
) {
    for (row, &input) in matrix_slopes.iter_mut().zip(inputs) {
        // Or the compiler makes its vectors across the rows, by gathers that are ten times as slow.
        let row = std::hint::black_box(row);
        let mut sums = *row;
        add_scaled(&mut sums, input, &slopes);
        *row = sums;
    }
}

#[inline(always)]
pub fn dot<const N: usize>(one: &[f32; N], other: &[f32; N]) -> f32 {
    let mut lanes = [0.0; 8];
    for (one, other) in one.as_chunks::<8>().0.iter().zip(other.as_chunks::<8>().0) {
        add_pairwise(&mut lanes, one, other);
    }
    ((lanes[0] + lanes[4]) + (lanes[2] + lanes[6])) + ((lanes[1] + lanes[5]) + (lanes[3] + lanes[7]))
}

#[inline(always)]
pub fn relu<const N: usize>(values: [f32; N]) -> [f32; N] {
    gate(values, &values)
}

/// `values` where `outputs` are positive, and else 0: the backward pass of [`relu`].
#[inline(always)]
pub fn gate<const N: usize>(mut values: [f32; N], outputs: &[f32; N]) -> [f32; N] {
    for i in 0..N {
        values[i] = if outputs[i] > 0.0 { values[i] } else { 0.0 };
    }
    values
}
