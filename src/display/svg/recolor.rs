//! The numbers of `feColorMatrix` and `feComponentTransfer`.

use usvg::filtra_types::{ColorMatrix, ComponentTransfer, TransferFunction};

use super::light::table;
use crate::filter::{ColorSpace, to_linear, to_srgb};

pub(super) fn color_matrix(matrix: &ColorMatrix) -> [f32; 20] {
    const LUMA: [f32; 3] = [0.213, 0.715, 0.072];
    const QUARTER_TURN: [[f32; 3]; 3] = [[-0.213, -0.715, 0.928], [0.143, 0.140, -0.283], [-0.787, 0.715, 0.072]];
    // Each colour is its grey, plus some of its difference from grey, plus some of that difference turned.
    let (turned, kept) = match *matrix {
        ColorMatrix::Matrix(numbers) => return numbers,
        ColorMatrix::LuminanceToAlpha => {
            return std::array::from_fn(|index| if (15..18).contains(&index) { LUMA[index - 15] } else { 0.0 });
        }
        ColorMatrix::Saturate(amount) => (0.0, amount),
        ColorMatrix::HueRotate(degrees) => degrees.to_radians().sin_cos(),
    };
    std::array::from_fn(|index| match (index / 5, index % 5, ColorMatrix::IDENTITY[index]) {
        (row @ 0..3, column @ 0..3, own) => {
            LUMA[column] + kept * (own - LUMA[column]) + turned * QUARTER_TURN[row][column]
        }
        (_, _, own) => own,
    })
}

/// The tables for channels in sRGB, of functions that may be meant for linear light.
pub(super) fn transfer_tables(transfer: &ComponentTransfer, light: ColorSpace) -> [[u8; 256]; 4] {
    let of_color = |function: &TransferFunction| match light {
        ColorSpace::Linear => table(|value| to_srgb(transferred(function, to_linear(value)))),
        ColorSpace::Srgb => table(|value| transferred(function, value)),
    };
    let alpha = table(|alpha| transferred(&transfer.alpha, alpha));
    [of_color(&transfer.red), of_color(&transfer.green), of_color(&transfer.blue), alpha]
}

fn transferred(function: &TransferFunction, value: f32) -> f32 {
    let entry = |values: &[f32], place: f32| values[(place as usize).min(values.len() - 1)];
    let result = match function {
        TransferFunction::Linear { slope, intercept } => slope * value + intercept,
        TransferFunction::Gamma { amplitude, exponent, offset } => amplitude * value.powf(*exponent) + offset,
        TransferFunction::Discrete(values) if !values.is_empty() => entry(values, value * values.len() as f32),
        TransferFunction::Table(values) if !values.is_empty() => {
            let place = value * (values.len() - 1) as f32;
            entry(values, place) + (entry(values, place + 1.0) - entry(values, place)) * place.fract()
        }
        _ => value,
    };
    result.clamp(0.0, 1.0)
}
