"""The pitch models that are networks. All stream their rows through Petastorm."""

from __future__ import annotations

from abc import abstractmethod
from typing import TYPE_CHECKING, Any, ClassVar

import keras
import numpy as np
import pyarrow as pa
from scipy.special import softmax

from sportlake.training import network
from sportlake.training.encode import numbers
from sportlake.training.model import State
from sportlake.training.pitches import architectures, inputs, sequence
from sportlake.training.pitches.base import PLACE, LocationModel, PitchModel, TypeModel
from sportlake.training.pitches.inputs import Arrays, Encoder, Layout

if TYPE_CHECKING:
    from sportlake.lake.snapshot import Snapshot
    from sportlake.training.split import Split

# A small lake gets smaller batches, so that an epoch still has this many steps.
LEAST_STEPS = 100


class PitchNetwork(PitchModel):
    offered: ClassVar[Layout]
    loss: ClassVar[Any]

    def choose_inputs(self, snapshot: Snapshot) -> list[str]:
        return self.offered.within(snapshot.schema.names).columns

    @property
    def layout(self) -> Layout:
        return self.offered.within(set(self.inputs)) if self.inputs else self.offered

    @property
    def columns(self) -> list[str]:
        return self.layout.columns

    @abstractmethod
    def example(self, rows: pa.Table) -> tuple[Arrays, np.ndarray]:
        """The inputs and targets of some pitches."""

    @abstractmethod
    def output(self, tensors: architectures.Tensors) -> Any: ...

    def learn(self, split: Split) -> None:
        settings, columns = self.settings, [*self.columns, *self.labels]
        self.encoder = Encoder.fit(self.layout, split.train, self.classes)
        arrays, _ = self.example(next(split.train.chunks(columns)).slice(0, 1))
        self.shapes = {name: [a.dtype.name, *a.shape[1:]] for name, a in arrays.items()}
        network.seed_everything(self.seed)
        self._build()
        rows = split.train.count
        batch = min(settings["batch_size"], max(32, rows // LEAST_STEPS))
        rate = settings["learning_rate"]
        if settings["anneal"]:
            rate = keras.optimizers.schedules.CosineDecay(
                rate, settings["epochs"] * -(-rows // batch)
            )
        self.history = network.fit(
            self.network,
            split.train.dataset(columns, self.example, batch, self.seed),
            split.valid.dataset(columns, self.example, 8192),
            loss=type(self).loss,
            optimizer=keras.optimizers.Adam(rate, weight_decay=settings["weight_decay"] or None),
            epochs=settings["epochs"],
            patience=settings["patience"],
        )

    def _build(self) -> None:
        tensors = {
            name: keras.Input(tuple(shape), dtype=dtype, name=name)
            for name, (dtype, *shape) in self.shapes.items()
        }
        self.network = keras.Model(tensors, self.output(tensors))

    def state(self) -> State:
        learned = {"shapes": self.shapes, "weights": self.network.get_weights()}
        return super().state() | self.encoder.state() | learned

    def restore(self, state: State) -> None:
        super().restore(state)
        self.encoder, self.shapes = Encoder.restore(self.layout, state), state["shapes"]
        self._build()
        self.network.set_weights(state["weights"])


class Embedding(PitchNetwork, TypeModel):
    """The study's classifier: player embeddings and one-hot context into dense layers."""

    offered = inputs.ORIGINAL
    loss = keras.losses.SparseCategoricalCrossentropy(from_logits=True)

    def arrays(self, rows: pa.Table) -> Arrays:
        return self.encoder(rows)

    def example(self, rows: pa.Table) -> tuple[Arrays, np.ndarray]:
        return self.arrays(rows), self.thrown(rows) - 1

    def output(self, tensors: architectures.Tensors) -> Any:
        return architectures.embedding_network(
            tensors, self.encoder, len(self.classes), self.settings
        )

    def probabilities(self, rows: pa.Table) -> np.ndarray:
        logits = network.run(self.network, self.arrays(rows))
        return np.asarray(softmax(logits.astype(np.float64), axis=1))


class PitchType(Embedding):
    """Corrects the running priors for the situation and the at-bat's sequence."""

    offered = inputs.sequence_layout(inputs.MIX)

    def arrays(self, rows: pa.Table) -> Arrays:
        return sequence.type_inputs(rows, self.encoder)

    def output(self, tensors: architectures.Tensors) -> Any:
        return architectures.type_network(tensors, self.encoder, len(self.classes), self.settings)


class MixtureDensity(PitchNetwork, LocationModel):
    """The study's mixture density network, with diagonal components."""

    offered = inputs.ORIGINAL
    loss = architectures.mixture_loss

    def arrays(self, rows: pa.Table, thrown: np.ndarray) -> Arrays:
        return self.encoder(rows)

    def _given(self, rows: pa.Table, thrown: np.ndarray) -> Arrays:
        one_hot = np.eye(len(self.classes) + 1, dtype=np.float32)[thrown]
        return self.arrays(rows, thrown) | {"thrown": one_hot}

    def example(self, rows: pa.Table) -> tuple[Arrays, np.ndarray]:
        return self._given(rows, self.thrown(rows)), numbers(rows, PLACE)

    def output(self, tensors: architectures.Tensors) -> Any:
        return architectures.mixture_density_network(tensors, self.encoder, self.settings)

    def mixtures(self, rows: pa.Table, thrown: np.ndarray) -> np.ndarray:
        return np.asarray(network.run(self.network, self._given(rows, thrown)))


class PitchLocation(MixtureDensity):
    """Full-covariance components about the running priors, given the at-bat's sequence."""

    offered = inputs.sequence_layout(inputs.PLACE)

    def arrays(self, rows: pa.Table, thrown: np.ndarray) -> Arrays:
        return sequence.location_inputs(rows, self.encoder, thrown)

    def output(self, tensors: architectures.Tensors) -> Any:
        return architectures.location_network(tensors, self.encoder, self.settings)
