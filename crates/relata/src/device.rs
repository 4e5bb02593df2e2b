//! Where the arithmetic runs.

use crate::{Error, Result};

/// A CPU or a GPU. The same code trains and answers on each.
#[derive(Clone, Debug)]
pub struct Device {
    burn: burn::tensor::Device,
    name: String,
    real_gpu: bool,
}

impl Device {
    /// The processor, with SIMD, on the threads of the current Rayon pool.
    pub fn cpu() -> Self {
        Self { burn: burn::tensor::Device::flex(), name: "CPU".to_owned(), real_gpu: false }
    }

    /// Burn's `ndarray` backend. It runs none of the fused kernels, so it is slower than [`Device::cpu`].
    #[cfg(feature = "ndarray")]
    #[expect(deprecated, reason = "Burn would have flex used, and so it is by default")]
    pub fn ndarray() -> Self {
        Self { burn: burn::tensor::Device::ndarray(), name: "CPU (ndarray)".to_owned(), real_gpu: false }
    }

    /// Starts the best adapter that wgpu finds. It may be a software one: see [`Device::is_real_gpu`].
    #[cfg(feature = "wgpu")]
    pub async fn gpu_async() -> Result<Self> {
        // Burn refuses to start one adapter twice.
        static STARTED: std::sync::OnceLock<Device> = std::sync::OnceLock::new();
        if let Some(device) = STARTED.get() {
            return Ok(device.clone());
        }
        let started = burn::tensor::Device::wgpu_options().init_with_setup_async().await;
        let (burn, setup) = started.map_err(|error| Error::Device { reason: error.to_string() })?;
        let adapter = setup.adapter.get_info();
        let real_gpu = adapter.device_type != wgpu::DeviceType::Cpu;
        Ok(STARTED
            .get_or_init(|| Self { burn, name: format!("{} ({})", adapter.name, adapter.backend), real_gpu })
            .clone())
    }

    /// Fails, because this build has no GPU support.
    #[cfg(not(feature = "wgpu"))]
    pub async fn gpu_async() -> Result<Self> {
        Err(Error::Device { reason: "this build lacks the wgpu feature".to_owned() })
    }

    /// [`Device::gpu_async`], blocking.
    #[cfg(not(target_family = "wasm"))]
    pub fn gpu() -> Result<Self> {
        static ONE_AT_A_TIME: std::sync::Mutex<()> = std::sync::Mutex::new(());
        let _turn = ONE_AT_A_TIME.lock();
        futures_lite::future::block_on(Self::gpu_async())
    }

    /// The adapter's name, or `CPU`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// False for the CPU, and for a software adapter, which is slower than the CPU.
    pub fn is_real_gpu(&self) -> bool {
        self.real_gpu
    }

    pub(crate) fn burn(&self) -> &burn::tensor::Device {
        &self.burn
    }
}
