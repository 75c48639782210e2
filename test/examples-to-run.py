"""The examples that test.py runs: a command, whether to run it, and whether under valgrind."""

cpp_examples = [
    ("slicing-sim --scenario=thesis-2 --agent=q-learning --frames=500", "True", "True"),
    (
        "slicing-sim --scenario=default --model=slot --agent=proportional --frames=50",
        "True",
        "True",
    ),
    ("slicing-sim --scenario=default --model=ip --agent=random --frames=20", "True", "True"),
    ("slicing-sim --scenario=multi-cell --model=ip --agent=static --frames=10", "True", "False"),
    ("slicing-tutorial --duration=200ms", "True", "True"),
    ("slicing-own-agent --duration=200ms", "True", "True"),
    ("slicing-own-scheduler --duration=200ms", "True", "True"),
    ("slicing-flow-analysis --duration=200ms", "True", "True"),
    ("slicing-city-block --cars=1 --duration=200ms", "True", "False"),
    ("slicing-multi-cell --cells=1", "True", "False"),
]

python_examples = []
