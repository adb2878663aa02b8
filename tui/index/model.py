"""A sentence-embedding model, run by ONNX Runtime. Importing this needs the extra `[semantic]`."""

import json
import os
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

# ONNX Runtime reports to its maker unless this is set before it loads.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from tokenizers import Tokenizer, Truncation

from tui.errors import ModelProblem, NotDownloaded
from tui.files.disk import digest
from tui.text import one_line, shorten

Vectors = NDArray[np.float32]

_WEIGHTS = ("onnx/model_quantized.onnx", "onnx/model.onnx", "model_quantized.onnx", "model.onnx")
_TOKENIZER, _POOLING = "tokenizer.json", "1_Pooling/config.json"
_MOST_TOKENS = 256
_UNRELATED = (
    "The committee postponed its vote on the budget.",
    "Whisk the eggs before adding flour.",
    "A glacier carved this valley long ago.",
    "She tuned the violin and began to play.",
    "The compiler reports a missing bracket.",
    "Our goalkeeper saved two penalties.",
)


def _why(error: Exception) -> str:
    return shorten(one_line(str(error)), 160) or type(error).__name__


def _is_folder(name: str) -> bool:
    return name.startswith(("/", "~", "."))


def _weights_in(folder: Path) -> Path | None:
    return next((folder / name for name in _WEIGHTS if (folder / name).is_file()), None)


def folder_of(name: str) -> Path:
    if _is_folder(name):
        folder = Path(os.path.expanduser(name))
        if not (_weights_in(folder) and (folder / _TOKENIZER).is_file()):
            raise ModelProblem(f"{name} is not a folder with {_TOKENIZER} and model.onnx")
        return folder
    from huggingface_hub import try_to_load_from_cache

    try:
        found = try_to_load_from_cache(name, _TOKENIZER)
    except ValueError:
        raise ModelProblem(f"{name} is not a Hugging Face name, or a folder's full path") from None
    if not isinstance(found, str) or not _weights_in(Path(found).parent):
        raise NotDownloaded(f"the model {name} is not downloaded; `studydesk index update` gets it")
    return Path(found).parent


def download(name: str) -> None:
    """The only use of the network, and only if the model is not here yet."""
    try:
        folder_of(name)
        return
    except NotDownloaded:
        from huggingface_hub import errors, hf_hub_download

    def fetched(file: str) -> bool:
        try:
            return bool(hf_hub_download(name, file))
        except errors.EntryNotFoundError:
            return False

    try:
        hf_hub_download(name, _TOKENIZER)
        fetched(_POOLING)
        has_weights = any(map(fetched, _WEIGHTS))
    except Exception as error:  # The client lets its HTTP library's errors through.
        raise ModelProblem(f"the model {name} could not be downloaded: {_why(error)}") from None
    if not has_weights:
        raise ModelProblem(f"no ONNX weights could be downloaded for the model {name}")


class Model:
    def __init__(self, folder: Path, weights: Path, identity: str) -> None:
        self.identity = identity
        tokenizer = Tokenizer.from_file(str(folder / _TOKENIZER))
        tokenizer.padding, tokenizer.truncation = None, Truncation(max_length=_MOST_TOKENS)
        self._tokenizer = tokenizer.compile()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = max(1, (os.cpu_count() or 1) // 2)  # The screens need some.
        options.log_severity_level = 4
        self._session = onnxruntime.InferenceSession(weights, options, ["CPUExecutionProvider"])
        pooling_file = folder / _POOLING
        pooling = json.loads(pooling_file.read_bytes()) if pooling_file.exists() else {}
        self._takes_first_token = bool(pooling.get("pooling_mode_cls_token"))
        self.size = len(self.embed("a"))

    def embed(self, text: str) -> Vectors:
        """One text at a time: padding wastes work, and a batch would sway a quantised model."""
        ids = np.array([self._tokenizer.encode(text).ids], np.int64)
        given = {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": np.zeros_like(ids),
        }
        try:
            wanted = {needed.name: given[needed.name] for needed in self._session.get_inputs()}
            tokens = np.atleast_2d(self._session.run(None, wanted)[0][0])
        except Exception as error:  # ONNX Runtime's errors have no narrower base.
            raise ModelProblem(f"the model does not run: {_why(error)}") from None
        return unit(tokens[0] if self._takes_first_token else tokens.mean(axis=0))

    @cached_property
    def chance(self) -> float:
        """How alike it finds texts that have nothing in common. Models differ widely in this."""
        vectors = np.array(list(map(self.embed, _UNRELATED)))
        return float((vectors @ vectors.T)[np.triu_indices(len(vectors), 1)].mean())


def unit(vector: NDArray[np.floating[Any]]) -> Vectors:
    return (vector / (np.linalg.norm(vector) or 1)).astype(np.float32)


@lru_cache(maxsize=1)
def load(name: str) -> Model:
    """From this machine only."""
    folder = folder_of(name)
    weights = _weights_in(folder) or folder
    try:
        stat = weights.stat()
        return Model(folder, weights, digest(weights, stat.st_size, stat.st_mtime_ns))
    except Exception as error:  # Neither library has a narrower base for its errors.
        raise ModelProblem(f"the model in {folder} cannot be loaded: {_why(error)}") from None
