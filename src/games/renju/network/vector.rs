//! Sums and products of short vectors. The lengths are constants, so each loop becomes a few vector instructions.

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

/// The backward pass of [`add_product`]: adds to the slopes of the inputs, and to those of the matrix.
#[inline(always)]
pub fn back_product<const M: usize, const N: usize>(
    slopes: &[f32; N],
    (inputs, input_slopes): (&[f32; M], &mut [f32; M]),
    (matrix, matrix_slopes): (&[[f32; N]; M], &mut [[f32; N]; M]),
) {
    for row in 0..M {
        input_slopes[row] += dot(slopes, &matrix[row]);
        add_scaled(&mut matrix_slopes[row], inputs[row], slopes);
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
