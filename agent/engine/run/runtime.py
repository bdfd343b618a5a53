"""Loading graphs, and returning the memory that running them leaves behind."""

import ctypes
import json
from contextlib import suppress
from pathlib import Path
from typing import Any

import onnxruntime
import torch


def open_session(path: Path) -> onnxruntime.InferenceSession:
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.log_severity_level = 4
    options.intra_op_num_threads = torch.get_num_threads()
    # The graphs are written fused already, and searching them for more delays every start.
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.enable_mem_pattern = False
    # Idle threads spin only across the gaps within a run. By default they spin on, and on a busy
    # machine take the core from the thread that they wait for: a step then took half as long again.
    options.add_session_config_entry("session.intra_op.spin_duration_us", "50")
    options.add_session_config_entry("session.force_spinning_stop", "1")
    return onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])


def described(session: onnxruntime.InferenceSession) -> dict[str, Any]:
    """Returns what a graph's writer has noted of it."""
    noted = session.get_modelmeta().custom_metadata_map
    return {key: json.loads(value) for key, value in noted.items()}


def trim_heap() -> None:
    """Gives freed memory back to the system. glibc keeps it, half a gigabyte with a large model."""
    with suppress(AttributeError):  # Other C libraries have no such call.
        ctypes.CDLL(None).malloc_trim(0)
