"""Open a local embedding model, converting it on first use."""

import hashlib
import subprocess
import sys
from pathlib import Path

from kb.embedding.embedder import DEFAULT_MODEL, Embedder, EmbeddingUnavailable
from kb.embedding.folders import model_folder
from kb.embedding.recent import RecentEmbedder


def load_embedder(model: str = DEFAULT_MODEL) -> Embedder:
    """`model` is a Hugging Face name, or a folder with a BERT-family sentence-transformers model."""
    from kb.embedding.encoder import Encoder

    local = Path(model).expanduser()
    source = str(local.resolve()) if local.is_dir() else model
    name = f"{local.resolve().name}@{_fingerprint(local)}" if local.is_dir() else model
    converted = model_folder(name) / "encoder"
    if not converted.is_dir():
        _convert(source, converted)
    try:
        return RecentEmbedder(Encoder(name, converted))
    except (OSError, RuntimeError, ValueError) as error:
        raise EmbeddingUnavailable(f"{converted} is damaged; delete it to have it made again ({error})") from error


def _fingerprint(folder: Path) -> str:
    """Changes when other weights are put in the folder, and not when it is moved or copied."""
    digest = hashlib.sha256()
    for path in sorted(folder.glob("*.safetensors")):
        size = path.stat().st_size
        with path.open("rb") as weights:
            for part in range(64):
                weights.seek(size * part // 64)
                digest.update(weights.read(4096))
    return digest.hexdigest()[:12]


def _convert(source: str, target: Path) -> None:
    # Conversion takes over a gigabyte, which a process of its own gives back.
    command = [sys.executable, "-P", "-m", "kb.embedding.convert", source, str(target)]
    done = subprocess.run(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, text=True, errors="replace")
    if done.returncode:
        raise EmbeddingUnavailable(done.stdout.strip() or f"converting it stopped with status {done.returncode}")
