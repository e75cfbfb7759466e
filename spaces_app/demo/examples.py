"""Text to try the app on."""

SENTENCE_PAIRS = [
    ("私は図書館で本を読みます。", "Tôi đọc sách ở thư viện."),
    ("昨日、友達と一緒にハノイの古い市場へ行きました。", "Hôm qua tôi đã đi đến khu chợ cổ ở Hà Nội cùng với bạn."),
    (
        "The students are learning Japanese at a small school.",
        "Các sinh viên đang học tiếng Nhật ở một ngôi trường nhỏ.",
    ),
    ("雨が降っていたので、試合は来週に延期された。", "The match was postponed until next week because it was raining."),
    (
        "政府は昨日、台風で大きな被害を受けた中部地方の農家を支援するため、来年から新しい融資制度を始めると発表したが、"
        "専門家は、道路や橋の修理が終わらなければ、野菜や果物を都市の市場へ運ぶことは難しいと指摘している。",
        "Hôm qua, chính phủ thông báo sẽ bắt đầu một chế độ cho vay mới từ năm sau để hỗ trợ nông dân ở miền Trung bị "
        "thiệt hại lớn do bão, nhưng các chuyên gia chỉ ra rằng nếu việc sửa chữa đường và cầu chưa kết thúc thì sẽ "
        "khó vận chuyển rau và trái cây đến các chợ ở thành phố.",
    ),
]
SENTENCE_LABELS = ["図書館 · thư viện", "市場 · chợ", "students · sinh viên", "試合 · match", "A long news sentence"]

WORD_PAIRS = [
    ("dog", "en", "chó", "vi"),
    ("river", "en", "biển", "vi"),
    ("hot", "en", "lạnh", "vi"),
    ("図書館", "ja", "thư viện", "vi"),
]
WORD_LISTS = ("dog\ncat\nriver\nsea\nteacher\nstudent", "chó\nmèo\nsông\nbiển\ngiáo viên\nhọc sinh")
