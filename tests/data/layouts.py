"""A known set of faces, laid out at random."""

from itertools import product

import numpy as np

from facecore import Question, load_faces
from tests.data.helpers import encoded, mat, npz

PEOPLE = [
    ",".join(f"s{i}" for i in range(1, 13)),
    ",".join(f"{i:03}" for i in range(1, 13)),
    ",".join(f"1{letter}" for letter in "abcdefghijkl"),
    "ada,bob,cy,dee,eve,fay,gus,hal,ivy,jo,kit,lee",
    "Ada K,Ada M,Bo T,Cy,Di van Dam,Ed O,Flo P,Gus R,Hal S,Io U,Jo V,Kit W",
    "an2i,at33,boland,ch4f,cheyer,kk49,m1,night,saa,sz24,tammo,z9",
]
OTHERS = [
    "1,2,3,4,5,6",
    ",".join(f"take{i:02}" for i in range(1, 7)),
    "a,b,c,d,e,f",
    "left,right,up,down,happy,sad",
    "uno,dos,tres,cuatro,cinco,seis",
]


def pick(rng, options):
    return options[rng.integers(len(options))]


def known_set(rng, faces):
    """(people, a, b, h, w) out of (people, shots, h, w)."""
    a, b = pick(rng, [(2, 2), (3, 2), (4, 1), (5, 2), (3, 3), (6, 1), (3, 1)])
    people = rng.permutation(len(faces))[: rng.integers(3, 13)]
    shots = rng.permutation(faces.shape[1])[: a * b]
    return faces[people][:, shots].reshape(len(people), a, b, *faces.shape[2:])


def as_files(rng, faces):
    """Each of three facts is a folder level, a field of the name or a column of a list."""
    spell = [pick(rng, PEOPLE), pick(rng, OTHERS), pick(rng, OTHERS)]
    places = rng.choice(["folder", "name", "list"], 3, p=[0.3, 0.55, 0.15])
    order, mark, start = rng.permutation(3), pick(rng, "_-. "), pick(rng, [[], [], ["face"]])
    listed = [i for i in order if places[i] == "list"]
    headings = rng.permutation(["wer", "label", "tag"])
    files, rows = {}, [["file", *headings[listed]]]
    serials = rng.permutation(np.prod(faces.shape[:3]))
    for serial, index in zip(serials, product(*map(range, faces.shape[:3]))):
        words = [spell[i].split(",")[index[i]] for i in range(3)]
        name = start + [words[i] for i in order if places[i] == "name"]
        name += [f"{serial:04}"] if listed or not name else []
        path = [words[i] for i in order if places[i] == "folder"] + [mark.join(name) + ".pgm"]
        files["/".join(path)] = encoded(faces[index], "PPM")
        rows.append(["/".join(path), *(words[i] for i in listed)])
    return files | ({"list.csv": "\n".join(map(",".join, rows)).encode()} if listed else {})


def as_array(rng, faces):
    """The facts are axes in any order, around an image that may be flattened."""
    image = [3] if (flat := rng.random() < 0.4) else [3, 4]
    order = [axis for axes in rng.permutation(4) for axis in (image if axes == 3 else [axes])]
    array = faces.reshape(*faces.shape[:3], -1) if flat else faces
    return pick(rng, [mat, npz])(faces=array.transpose(order))


def is_true(loaded, faces):
    """Whether every face is there, and grouped as its person's."""
    truth = {
        face.tobytes(): i for i, own in enumerate(faces) for face in own.reshape(-1, *own.shape[2:])
    }
    people = [truth.get(face.tobytes()) for face in loaded.images]
    pairs = set(zip(people, loaded.labels))
    is_whole = len(loaded) == np.prod(faces.shape[:3]) and None not in people
    return is_whole and len(pairs) == len(loaded.people) == len(faces)


def outcome(files, faces):
    """ "right", "asked" with the right answer on offer, "no answer" or "wrong"."""
    shape = {"shape": faces.shape[3:]}
    try:
        return "right" if is_true(load_faces(files, **shape), faces) else "wrong"
    except Question as question:
        for option in question.options:
            try:
                if is_true(load_faces(files, **shape | {question.parameter: option}), faces):
                    return "asked"
            except Question:
                continue
        return "no answer"
