"""The one-pass model: encode a pair once, then score every cell of its word grid."""

import os

# ONNX Runtime reports usage to its maker unless this is set before it loads.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
