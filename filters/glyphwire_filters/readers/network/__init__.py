"""PP-OCR networks on onnxruntime: their files, their graphs and their output."""
