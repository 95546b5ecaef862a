"""Words to trees: one chart decoder, behind a torch and an ONNX back end."""
