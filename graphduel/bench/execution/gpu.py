"""The GPUs of this machine."""

import os
from functools import cache

from graphduel.core.errors import UsageError


def require_gpus() -> list[str]:
    """What `CUDA_VISIBLE_DEVICES` must say for each of them."""
    import torch

    if not torch.cuda.is_available():
        raise UsageError(
            f"--device cuda needs a GPU, and PyTorch {torch.__version__} finds none. Leave it out to use the CPU."
        )
    count, visible = torch.cuda.device_count(), os.environ.get("CUDA_VISIBLE_DEVICES")
    return visible.split(",")[:count] if visible else list(map(str, range(count)))


@cache
def start_cuda() -> None:
    """Its context and its matrix library take seconds to load, which no run should be charged."""
    import torch

    require_gpus()
    square = torch.ones(8, 8, device="cuda", requires_grad=True)
    (square @ square).sum().backward()
    torch.cuda.synchronize()
