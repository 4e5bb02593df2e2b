//! The loss curves as an SVG picture.

use std::collections::BTreeSet;

use plotters::prelude::*;
use relata::train::Step;

/// Each curve has about this many points, and each point is the mean of its steps.
const POINTS: usize = 100;

pub fn curves(log: &[Step]) -> anyhow::Result<String> {
    let names: BTreeSet<&str> = log.iter().flat_map(|step| step.parts.keys()).map(String::as_str).collect();
    let curve = |name: &str| -> Vec<(usize, f32)> {
        let point = |steps: &[Step]| {
            let values: Vec<f32> = steps.iter().filter_map(|step| step.parts.get(name).copied()).collect();
            (!values.is_empty())
                .then(|| (steps[steps.len() - 1].step, values.iter().sum::<f32>() / values.len() as f32))
        };
        log.chunks(log.len().div_ceil(POINTS)).filter_map(point).collect()
    };
    let curves: Vec<_> = names.into_iter().map(|name| (name, curve(name))).collect();
    let highest = curves.iter().flat_map(|(_, points)| points).fold(0.1, |most, point| point.1.max(most));

    let mut svg = String::new();
    {
        let area = SVGBackend::with_string(&mut svg, (800, 450)).into_drawing_area();
        area.fill(&WHITE)?;
        let mut chart = ChartBuilder::on(&area)
            .margin(20)
            .x_label_area_size(40)
            .y_label_area_size(50)
            .build_cartesian_2d(0..log.len(), 0.0..highest)?;
        chart.configure_mesh().light_line_style(TRANSPARENT).x_desc("step").y_desc("loss").draw()?;
        for (index, (name, points)) in curves.into_iter().enumerate() {
            let style = Palette9999::pick(index + 1).stroke_width(2);
            chart
                .draw_series(LineSeries::new(points, style))?
                .label(name)
                .legend(move |(x, y)| PathElement::new([(x, y), (x + 20, y)], style));
        }
        chart
            .configure_series_labels()
            .position(SeriesLabelPosition::UpperRight)
            .background_style(WHITE)
            .border_style(BLACK)
            .draw()?;
        area.present()?;
    }
    Ok(svg)
}
