//! The two neural networks, loaded and run.

use std::path::Path;
use std::sync::Arc;

use rten::{Model, ModelOptions, RunOptions, ThreadPool};
use rten_tensor::NdTensor;
use tactum_desktop::Image;

use super::OcrError;
use super::models::{DETECTOR, ModelFile, RECOGNIZER};

pub(super) struct Networks {
    detector: Model,
    recognizer: Model,
    /// What each class of the recognizer stands for. The first is "nothing here".
    pub alphabet: Vec<String>,
    /// Our own rather than rten's global one, so that its threads end with us.
    pool: Arc<ThreadPool>,
}

fn failed(cause: impl ToString) -> OcrError {
    OcrError::Inference(cause.to_string())
}

impl Networks {
    pub fn load(folder: &Path) -> Result<Self, OcrError> {
        let pool = Arc::new(ThreadPool::with_num_threads(std::thread::available_parallelism().map_or(1, usize::from)));
        let load = |file: &ModelFile| {
            ModelOptions::with_all_ops().prepack_weights(true).load(file.read(folder)?).map_err(failed)
        };
        let (detector, recognizer) = pool.run(|| rayon::join(|| load(&DETECTOR), || load(&RECOGNIZER)));
        let (detector, recognizer) = (detector?, recognizer?);
        let letters = recognizer.metadata().get("character").ok_or_else(|| failed("the model lists no characters"))?;
        let alphabet = [""].into_iter().chain(letters.lines()).chain([" "]).map(String::from).collect();
        Ok(Self { detector, recognizer, alphabet, pool })
    }

    pub fn on_all_cores<T: Send>(&self, work: impl FnOnce() -> T + Send) -> T {
        self.pool.run(work)
    }

    /// How likely each pixel is to lie in the core of a line of text. Both sides must be multiples of 32.
    pub fn detect(&self, image: &Image) -> Result<NdTensor<f32, 4>, OcrError> {
        self.run(&self.detector, image)?.try_into().map_err(failed)
    }

    /// How likely each class is at each step along an image 48 pixels high.
    pub fn recognize(&self, image: &Image) -> Result<NdTensor<f32, 3>, OcrError> {
        self.run(&self.recognizer, image)?.try_into().map_err(failed)
    }

    fn run(&self, model: &Model, image: &Image) -> Result<rten::Value, OcrError> {
        let plane =
            |channel: usize| image.rgb[channel..].iter().step_by(3).map(|&level| f32::from(level) / 127.5 - 1.0);
        let blue_green_red: Vec<f32> = plane(2).chain(plane(1)).chain(plane(0)).collect();
        let input = NdTensor::from_data([1, 3, image.height as usize, image.width as usize], blue_green_red);
        let options = RunOptions::default().with_thread_pool(Some(self.pool.clone()));
        model.run_one(input.into(), Some(options)).map_err(failed)
    }
}
