"""Every built-in node type, by the name that a flow uses."""

from collections.abc import Mapping

from graph.engine.node import Node
from graph.nodes.app import AskApp
from graph.nodes.ask import Ask, AskToConfirm
from graph.nodes.bill import CompareBills
from graph.nodes.chase import Chase
from graph.nodes.condition import Branch
from graph.nodes.coupon import IssueCoupon
from graph.nodes.follow_up import FollowUp
from graph.nodes.handoff import HandOff
from graph.nodes.knowledge import Knowledge
from graph.nodes.model import Reason, WordReply
from graph.nodes.order import LookUpOrder, Steer
from graph.nodes.products import AnswerFromCatalogue
from graph.nodes.reply import Say
from graph.nodes.review import Approval, Dispatch, StaffReview
from graph.nodes.suggest import Miss, Remedies, Suggest
from graph.nodes.tell import Tell, Track
from graph.nodes.tool import CallTool

_TYPES: tuple[type[Node], ...] = (
    *(Branch, Say, Knowledge, Suggest, Remedies, Miss, WordReply, Reason, AskApp),
    *(AnswerFromCatalogue, IssueCoupon, CompareBills),
    *(Ask, AskToConfirm, Chase, LookUpOrder, Steer, Track, Tell, CallTool),
    *(Dispatch, Approval, StaffReview, FollowUp, HandOff),
)
BUILT_IN: Mapping[str, type[Node]] = {kind.name: kind for kind in _TYPES}
