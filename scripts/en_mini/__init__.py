"""Build the bundled parser: train a teacher, and distil it into a small benepar model.

`encoders` and `corpus` gather the inputs, and `vectors` runs the teacher's frozen encoder over
them once. `teacher` and `student` train on those vectors, and `card` scores the export.
A step that was stopped goes on where it was. Delete the working folder to start afresh.
"""
