"""The file of a trained model: safetensors, with a JSON description in its metadata.

docs/exports.md specifies the format. Nothing in a file is run, and nothing in it is trusted.
"""

import hashlib
import json
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass
from typing import Any

from numpy.typing import NDArray
lazy from safetensors import SafetensorError
lazy from safetensors.numpy import load, save

from phonodsl.errors import LimitError, PhonodslError
from phonodsl.files import MAX_FILE_BYTES
from phonodsl.phonology.inventory import Inventory
from phonodsl.phonology.transcription import ALPHABETS, Transcription
from phonodsl.version import VERSION
lazy from phonodsl.exchange.records import structure_record
lazy from phonodsl.models.stored_structure import with_stored_structure

FORMAT = 2
# safetensors writes metadata in no fixed order, so one key holds it all and the bytes repeat.
_KEY = "phonodsl"


@dataclass(frozen=True)
class StoredModel:
    """All that a model's file holds."""

    kind: str
    inventory: Inventory
    settings: Mapping[str, Any]
    origin: Mapping[str, Any]
    arrays: Mapping[str, NDArray[Any]]


def model_bytes(model: StoredModel) -> bytes:
    inventory = model.inventory
    description = {
        "format": FORMAT,
        "kind": model.kind,
        "inventory": {
            "segments": inventory.segments,
            "features": inventory.features,
            "values": inventory.values,
            "aliases": dict(inventory.aliases),
            "transcription": asdict(inventory.transcription),
            **(structure_record(inventory) if inventory.structured else {}),
        },
        "settings": model.settings,
        "origin": model.origin,
    }
    # safetensors writes an array's memory as it lies, whatever its strides.
    arrays = {name: array.copy(order="C") for name, array in model.arrays.items()}
    description["checksum"] = _checksum(description, arrays)
    data = save(arrays, {_KEY: json.dumps(description, sort_keys=True)})
    if len(data) > MAX_FILE_BYTES:
        raise LimitError(
            f"This model takes {len(data) // 10**6:,} MB, and a file of more than "
            f"{MAX_FILE_BYTES // 10**6:,} MB could not be opened again. Train a smaller one."
        )
    return data


def read_model[M](data: bytes, source: str, restore: Callable[[StoredModel], M]) -> M:
    """The model in a file's bytes. `source` names the file in messages.

    `restore` makes the model, and raises ValueError if it finds the file damaged.
    """
    try:
        description = _description(data, source)
        arrays = load(data)
        if description.pop("checksum") != _checksum(description, arrays):
            raise ValueError("its checksum does not match its contents")
        return restore(_stored(description, arrays))
    except ValueError as error:
        reason = str(error) if type(error) is ValueError else "its header is cut short or garbled"
    except SafetensorError:
        reason = "its arrays are cut short or garbled"
    except KeyError, TypeError, AttributeError, RecursionError:
        reason = "its description is incomplete or garbled"
    raise PhonodslError(
        f"{source} is a damaged model file: {reason}. Copy it again, or train the model again."
    )


def _description(data: bytes, source: str) -> dict[str, Any]:
    header = json.loads(data[8 : 8 + int.from_bytes(data[:8], "little")])
    if _KEY not in header.get("__metadata__", {}):
        raise PhonodslError(f"{source} is a safetensors file, but not a model made by phonodsl.")
    description = json.loads(header["__metadata__"][_KEY])
    if description["format"] > FORMAT:
        raise PhonodslError(
            f"{source} is in model format {description['format']}, from a newer phonodsl. "
            f"This one, {VERSION}, reads up to format {FORMAT}. Upgrade phonodsl to open it."
        )
    return description


def _checksum(description: Mapping[str, Any], arrays: Mapping[str, NDArray[Any]]) -> str:
    digest = hashlib.sha256(json.dumps(description, sort_keys=True).encode())
    for name in sorted(arrays):
        digest.update(arrays[name].tobytes())
    return digest.hexdigest()


def _stored(description: dict[str, Any], arrays: dict[str, NDArray[Any]]) -> StoredModel:
    if description["format"] == 1:
        description["inventory"]["transcription"] = asdict(Transcription(marks_lead=False))
    inventory = _inventory(**description["inventory"])
    return StoredModel(
        description["kind"], inventory, description["settings"], description["origin"], arrays
    )


def _inventory(
    segments: list[str],
    features: list[str],
    values: list[str],
    aliases: dict[str, str],
    transcription: dict[str, Any],
    **structure: dict[str, Any],
) -> Inventory:
    names = [*segments, *features, *values, *aliases]
    known = set(segments)
    if not (
        all(isinstance(name, str) for name in names)
        and all(segments)
        and 0 < len(known) == len(segments)
        and known.issuperset(aliases.values())
        and (len(values) == len(segments) or not (features or values))
        and all(len(row) == len(features) and set(row) <= set("+-0") for row in values)
    ):
        raise ValueError("its inventory is malformed")
    written = _transcription(**transcription)
    inventory = Inventory(
        tuple(segments), tuple(features), tuple(values), aliases, transcription=written
    )
    return with_stored_structure(inventory, **structure) if structure else inventory


def _transcription(
    alphabet: str, without: list[str], stress: list[str], skip: list[str], marks_lead: bool
) -> Transcription:
    symbols = [*without, *stress, *skip]
    if alphabet not in ("", *ALPHABETS) or any(each.split() != [each] for each in symbols):
        raise ValueError("its transcription is malformed")
    return Transcription(alphabet, tuple(without), tuple(stress), tuple(skip), bool(marks_lead))
