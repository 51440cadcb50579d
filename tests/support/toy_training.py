"""A tiny regression through the real loop, as a program that tests can kill or launch twice."""

import json
import os
import signal
import sys
from pathlib import Path

import torch
from accelerate import PartialState

from engine.training import loop
from engine.training.run import Run


class Line(loop.Objective):
    def __init__(self, dropout=0.0, die_at=None):
        super().__init__()
        torch.manual_seed(0)
        self.inputs = torch.randn(33, 3)
        self.targets = self.inputs @ torch.tensor([1.0, -2.0, 3.0])
        self.layers = torch.nn.Sequential(torch.nn.Dropout(dropout), torch.nn.Linear(3, 1, bias=False))
        self.examples, self.settings = list(range(33)), ""
        self.steps, self.die_at = 0, die_at

    def forward(self, batch):
        self.steps += self.training
        if self.steps == self.die_at:
            os.kill(os.getpid(), signal.SIGKILL)
        return (self.layers(self.inputs[batch])[:, 0] - self.targets[batch]).square().mean()

    def validate(self):
        return float(self.forward(self.examples))

    def slopes(self):
        return self.layers[1].weight[0].tolist()


# 33 examples leave a last batch of one, which two processes cannot share.
SCHEDULE = loop.Schedule(epochs=4, batch_size=8, learning_rate=0.1, averaging=0.9)

if __name__ == "__main__":
    folder, dropout, die_at = Path(sys.argv[1]), float(sys.argv[2]), int(sys.argv[3])
    loop.SAVE_EVERY_SECONDS = 0
    line = Line(dropout, die_at)
    if loop.fit(line, SCHEDULE, Run(folder, overwrite=True)):
        (folder / "slopes.json").write_text(json.dumps([PartialState().num_processes, line.slopes()]))
