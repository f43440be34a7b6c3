"""A trained model on disk: model.json and arrays.npz. Nothing is pickled."""

from __future__ import annotations

import hashlib
import json
from datetime import date
from pathlib import Path
from typing import Any

import numpy as np

from sportlake.lake.errors import SportlakeError, UsageError
from sportlake.training.model import Model, model_class

FORMAT = 1
DESCRIPTION, ARRAYS, LOG = "model.json", "arrays.npz", "tensorflow.log"


def save(model: Model, folder: Path) -> None:
    arrays: dict[str, Any] = {}

    def set_apart(value: Any) -> Any:
        if isinstance(value, np.generic):
            return value.item()
        if not isinstance(value, np.ndarray) or value.dtype.hasobject:
            raise TypeError(f"A model's state cannot hold {value!r}.")
        arrays[name := f"a{len(arrays)}"] = value
        return {"$array": name}

    state = json.loads(json.dumps(model.state(), default=set_apart))
    folder.mkdir(parents=True, exist_ok=True)
    # Drafts first, so that a full disk cannot cost the model that was here.
    drafts = {name: folder / f"draft-{name}" for name in (ARRAYS, DESCRIPTION)}
    np.savez(drafts[ARRAYS], **arrays)
    description = {
        "format": FORMAT,
        "model": model.name,
        "seed": model.seed,
        "settings": model.settings,
        "inputs": model.inputs,
        "versions": model.versions,
        "test_from": str(model.test_from),
        "arrays_sha256": _digest(drafts[ARRAYS]),
        "state": state,
    }
    drafts[DESCRIPTION].write_text(json.dumps(description, indent=1), encoding="utf-8")
    for name, draft in drafts.items():
        draft.replace(folder / name)


def load(folder: Path | str) -> Model:
    folder = Path(folder)
    if not (folder / DESCRIPTION).is_file():
        raise UsageError(f"{folder} holds no trained model. Make one with `sportlake train`.")
    try:
        text = (folder / DESCRIPTION).read_text(encoding="utf-8")
        saved = json.loads(text)
        if saved["format"] != FORMAT:
            raise SportlakeError(
                f"The model in {folder} has format {saved['format']}, and this version of "
                f"sportlake reads format {FORMAT}. Train it again."
            )
        if _digest(folder / ARRAYS) != saved["arrays_sha256"]:
            raise ValueError(f"{ARRAYS} does not belong to {DESCRIPTION}")
    except (OSError, ValueError, KeyError) as error:
        raise SportlakeError(f"The model in {folder} is damaged: {error}.") from error
    with np.load(folder / ARRAYS, allow_pickle=False) as arrays:
        saved = json.loads(text, object_hook=lambda d: arrays[d["$array"]] if "$array" in d else d)
    model = model_class(saved["settings"])(saved["model"], saved["settings"], saved["seed"])
    model.inputs, model.versions = saved["inputs"], saved["versions"]
    model.test_from = date.fromisoformat(saved["test_from"])
    model.digest = _digest(folder / DESCRIPTION)[:12]
    model.restore(saved["state"])
    return model


def _digest(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()
