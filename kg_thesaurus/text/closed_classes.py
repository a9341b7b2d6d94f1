"""The function words of German, French and Spanish, and a few of their neighbours' cue words."""

from typing import NamedTuple


class Classes(NamedTuple):
    """A language's closed classes, each as words between spaces."""

    articles: str = ""  # indefinite
    determiners: str = ""
    coordinators: str = ""
    name_links: str = ""
    prepositions: str = ""
    others: str = ""  # if empty, the language's most frequent words stand in
    infinitives: str = ""  # their endings


def _declined(stems: str) -> str:
    endings = ("", "e", "em", "en", "er", "es")
    return " ".join(stem + ending for stem in stems.split() for ending in endings)


CLASSES = {
    "de": Classes(
        _declined("ein"),
        "der die das den dem des im am zum zur vom beim ins ans "
        + _declined("kein mein dein sein ihr unser dies jed jen"),
        "und oder sowie bzw",
        "von van",
        """ab an auf aus ausser ausserhalb bei bis durch für gegen gegenüber gemäss hinter in
        innerhalb mit nach neben ohne per pro seit statt trotz um unter über von vor während wegen
        zu zwischen""",
        _declined("all ander welch solch manch einig viel wenig mehrer beid eur")
        + """ ich du er sie es wir mich dich sich uns euch mir dir ihm ihn ihnen man wer wen wem was
        wo wie wann warum dessen deren denen etwas nichts jemand niemand selbst aber als also dass
        denn doch falls indem jedoch nachdem ob obwohl sondern sowohl weder entweder weil wenn
        bevor sobald sodass bin bist ist sind seid war waren wäre wären sei seien gewesen habe hast
        hat haben habt hatte hatten hätte hätten gehabt werde wirst wird werden wurde wurden würde
        würden worden geworden kann kannst können konnte konnten könnte könnten muss musst müssen
        musste mussten müsste soll sollen sollte sollten will wollen wollte wollten darf dürfen
        mag möchte möchten gibt nicht nur auch noch schon sehr so da dann dort hier jetzt nun immer
        nie oft wieder mehr bereits etwa eher fast ganz sogar sonst zwar ja nein mal hin her dabei
        dadurch dafür daher damit danach daran darauf daraus darin darüber davon dazu deshalb wobei
        ausserdem zwei drei vier fünf z.b. d.h. usw etc ca""",
        "en ern eln",
    ),
    "fr": Classes(
        "un une",
        """le la les l' des du au aux ce cet cette ces mon ma mes ton ta tes son sa ses notre nos
        votre vos leur leurs chaque""",
        "et ou ni",
        "de du des d'",
        """à après avant avec chez contre dans de d' depuis dès en entre jusque jusqu' lors malgré
        par parmi pendant pour sans selon sous sur vers via""",
        """je j' tu il elle on nous vous ils elles me m' te t' se s' moi toi soi lui eux y c' ça
        ceci cela celui celle ceux celles celui-ci celle-ci qui que qu' quoi dont où quel quelle
        quels quelles lequel laquelle lesquels lesquelles tout toute tous toutes autre autres même
        mêmes tel telle tels telles quelque quelques plusieurs certains certaines aucun aucune
        chacun rien mais donc car si comme quand lorsque lorsqu' puisque puisqu' parce afin alors
        ainsi cependant puis comment pourquoi suis es est sommes êtes sont était étaient été étant
        être sera seront serait seraient soit soient fut ai as a avons avez ont avait avaient eu
        ayant avoir aura auront aurait ait peut peux pouvez pouvons peuvent pourrait pourra doit
        devez doivent devrait faut fait faire ne n' pas non oui plus moins très trop peu beaucoup
        bien aussi assez encore déjà toujours jamais souvent ici là également seulement deux trois
        quatre cinq etc""",
        "er ir re",
    ),
    "es": Classes(
        "un una unos unas",
        """el la los las al del este esta estos estas ese esa esos esas aquel aquella mi mis tu tus
        su sus nuestro nuestra nuestros nuestras cada""",
        "y e o u ni",
        "de del",
        """a ante con contra de desde durante en entre hacia hasta mediante para por según sin
        sobre tras""",
        """yo tú él ella ello usted ustedes nosotros ellos ellas me te se nos os le les lo mí sí
        esto eso que qué quien quién quienes cual cuál cuales cuyo cuya donde dónde cuando cuándo
        como cómo todo toda todos todas otro otra otros otras mismo misma mismos mismas algún alguno
        alguna algunos algunas ningún ninguna mucho mucha muchos muchas poco pocos varios varias
        tal tanto algo nada alguien nadie pero sino aunque porque pues si mientras entonces así
        además soy eres es somos son era eran fue fueron sea sean será serán sería ser sido siendo
        estoy está están estaba estaban estar he has ha hemos han había habían hay haya haber
        habrá tiene tienen tener puede pueden podría debe deben hace hacer no más menos muy tan
        también tampoco ya aún solo sólo siempre nunca aquí allí ahora antes después bien casi dos
        tres cuatro cinco etc""",
        "ar er ir",
    ),
    "it": Classes(
        "un uno una un'",
        "il lo la i gli le l' del dello della dei degli delle dell' nel nella nell' al alla all'",
        "e ed o",
        "di del della da",
        "a con da di d' in per su tra fra dall' sull'",
        infinitives="are ere ire",
    ),
    "pt": Classes(
        "um uma",
        "o a os as do da dos das no na nos nas ao",
        "e ou nem",
        "de do da dos das",
        "com de em entre para por sem sobre",
        infinitives="ar er ir",
    ),
    "nl": Classes(
        "een", "de het deze dit", "en of", "van", "aan bij door in met naar op tussen van voor"
    ),
}
