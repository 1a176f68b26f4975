"""Photos and camera frames as people have them."""

import io
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from voice_rl.dialogue.world.things import find_things
from voice_rl.errors import InputError
from voice_rl.perception.camera import raw_frame
from voice_rl.perception.photos import open_photo, read_photo

HEIC = Path(__file__).parent / "photos/turned.heic"  # stored on its side, as phones do


@pytest.fixture(scope="module")
def photo(drawn):
    return Image.open(drawn / "cherry/0.jpg").convert("RGB")


def turned(photo, path):
    exif = Image.Exif()
    exif[0x0112] = 6
    photo.rotate(90).save(path, "JPEG", exif=exif, quality=95)


FORMS = {
    "turned by EXIF.JPG": turned,
    "opaque alpha.png": lambda photo, path: photo.convert("RGBA").save(path),
    "palette.png": lambda photo, path: photo.quantize().save(path),
    "写真.webp": lambda photo, path: photo.save(path, quality=95),
    "print.jpg": lambda photo, path: photo.convert("CMYK").save(path, quality=95),
    "12 megapixels.jpeg": lambda photo, path: photo.resize((4000, 3000)).save(path),
    "a png named.jpg": lambda photo, path: photo.save(path, "PNG"),
}


def distance(a, b):
    return np.abs(np.asarray(a, float) - np.asarray(b, float)).mean()


@pytest.mark.parametrize("name", FORMS)
def test_a_photo_reads_the_same_however_it_was_saved(photo, tmp_path, name):
    FORMS[name](photo, tmp_path / name)
    assert distance(read_photo(tmp_path / name), photo) < 2.5 < distance(photo.rotate(90), photo)


def test_grey_of_any_depth_stays_grey_and_transparency_is_white(photo, tmp_path):
    grey = photo.convert("L")
    grey.save(tmp_path / "8.png")
    Image.fromarray(np.asarray(grey, np.uint16) * 257).save(tmp_path / "16.png")
    Image.new("RGBA", (9, 9), (255, 0, 0, 0)).save(tmp_path / "clear.png")
    for name in ("8.png", "16.png"):
        assert distance(read_photo(tmp_path / name), grey.convert("RGB")) == 0
    assert read_photo(tmp_path / "clear.png").min() == 255


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP"])
@pytest.mark.parametrize("share", [0, 0.01, 0.6])
def test_an_empty_or_cut_off_photo_is_named(photo, tmp_path, kind, share):
    photo.save(whole := io.BytesIO(), kind)
    (tmp_path / "cut").write_bytes(whole.getvalue()[: int(share * whole.tell())])
    with pytest.raises(InputError, match=r'cut": it is empty, cut off'):
        read_photo(tmp_path / "cut")


def test_a_huge_photo_is_refused(tmp_path):
    Image.new("1", (9000, 9000)).save(tmp_path / "huge.png")
    with pytest.raises(InputError, match="over 64 megapixels"):
        read_photo(tmp_path / "huge.png")


def test_folders_in_any_case_are_things_and_a_file_gives_their_attributes(tmp_path):
    for name in (
        "Green_Pepper/A.JPG",
        "green pepper/b.png",
        "コップ/c.webp",
        "コップ/._c.webp",
        "コップ/README",
    ):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    (tmp_path / "things.yaml").write_bytes("コップ: [Blue, a cup]\r\n".encode("utf-8-sig"))
    found = [(x.name, x.attributes, len(x.photos)) for x in find_things(tmp_path)]
    assert found == [
        ("green pepper", ("green", "a vegetable"), 2),
        ("コップ", ("blue", "a cup"), 1),
    ]
    (tmp_path / "things.yaml").write_text("green peper: [red]")
    with pytest.raises(InputError, match='Did you mean "green pepper"'):
        find_things(tmp_path)


def packed_yuv(rgb, luma_first):
    r, g, b = np.moveaxis(rgb / 255, 2, 0)
    y = 0.299 * r + 0.587 * g + 0.114 * b
    chroma = np.where(np.arange(y.shape[1]) % 2, (r - y) / 1.402, (b - y) / 1.772)
    return np.stack([16 + 219 * y, 128 + 224 * chroma][:: 1 if luma_first else -1], 2).round()


@pytest.mark.parametrize(
    ("encoding", "encode"),
    [
        ("rgb8", lambda x: x),
        ("bgr8", lambda x: x[..., ::-1]),
        ("rgba8", lambda x: x[..., [0, 1, 2, 0]]),
        ("bgra8", lambda x: x[..., [2, 1, 0, 0]]),
        ("yuv422_yuy2", lambda x: packed_yuv(x, True)),
        ("yuv422", lambda x: packed_yuv(x, False)),
        ("mono8", lambda x: x[..., 0]),
    ],
)
def test_camera_frames_with_padded_rows_decode(photo, encoding, encode):
    rgb = np.asarray(photo.convert("L").convert("RGB") if encoding == "mono8" else photo)[:, :218]
    rows = np.pad(encode(rgb).astype(np.uint8).reshape(len(rgb), -1), ((0, 0), (0, 6)))
    assert distance(raw_frame(encoding, 218, 224, rows.shape[1], rows.tobytes()), rgb) < 2.5
    with pytest.raises(InputError, match="malformed"):
        raw_frame(encoding, 218, 224, rows.shape[1], rows.tobytes()[:-1])


@pytest.mark.parametrize("encoding", ["nv12", "nv21"])
@pytest.mark.parametrize(
    ("width", "height", "step"), [(224, 224, 224), (218, 222, 256), (217, 221, 512)]
)
def test_camera_frames_in_two_planes_decode(photo, encoding, width, height, step):
    luma, chroma = np.moveaxis(packed_yuv(np.asarray(photo), True), 2, 0)
    pairs = chroma[:height:2].reshape(-1, 112, 2)[..., :: 1 if encoding == "nv12" else -1]
    planes = np.vstack([luma[:height], pairs.reshape(-1, 224)]).astype(np.uint8)
    data = np.pad(planes, ((0, 0), (0, step - 224))).tobytes()
    frame = raw_frame(encoding, width, height, step, data)
    assert distance(frame, photo.crop((0, 0, width, height))) < 2.5
    if height % 2 == 0:
        assert raw_frame(encoding, width, height, len(data) // height, data) == frame
    with pytest.raises(InputError, match="malformed"):
        raw_frame(encoding, width, height, step, data[:-1])


def test_a_phones_heic_photo_is_read_upright():
    upright = Image.new("RGB", (128, 64), (40, 60, 200))
    upright.paste((220, 40, 40), (0, 0, 64, 32))
    assert distance(open_photo(HEIC, "it"), upright) < 2.5


def test_a_heic_photo_cut_off_anywhere_is_named():
    for size in range(0, HEIC.stat().st_size - 8, 7):
        with pytest.raises(InputError, match="cut off"):
            open_photo(io.BytesIO(HEIC.read_bytes()[:size]), "it")
