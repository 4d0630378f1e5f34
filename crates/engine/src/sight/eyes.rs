//! Text recognition: the platform's own where it has one, else our models, which are loaded when first needed.

use tactum_desktop::{Desktop, Error, Image, TextLine};

use crate::Settings;
use crate::stop::Result;

pub(crate) struct Eyes {
    #[cfg(target_os = "linux")]
    models: parking_lot::Mutex<tactum_vision::ocr::Ocr>,
}

impl Eyes {
    #[cfg_attr(not(target_os = "linux"), expect(unused_variables, reason = "only Linux needs models"))]
    pub fn new(settings: &Settings) -> Self {
        Self {
            #[cfg(target_os = "linux")]
            models: tactum_vision::ocr::Ocr::new(&settings.ocr_models).into(),
        }
    }

    pub fn read(&self, desktop: &dyn Desktop, image: &Image) -> Result<Vec<TextLine>> {
        match desktop.recognize_text(image, true) {
            #[cfg(target_os = "linux")]
            Err(Error::Unsupported(_)) => {
                Ok(self.models.lock().read(image).map_err(|error| Error::Failed(error.to_string()))?)
            }
            read => read.map_err(Error::into),
        }
    }
}
