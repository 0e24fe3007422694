"""Finds the values that can steer a choice, working back from the guards, weights and ranges that read them."""

from bocage.quests.binding.variant import Variant
from bocage.quests.rules.program import NO_RULE, CallOp, CompiledAlternative, ComputeOp, Need, Reads, RollOp


class Steering:
    def __init__(self, variant: Variant, *, but_facts_of: int | None = None) -> None:
        """With `but_facts_of`, it leaves out what `has` reads of that rule's pick."""
        rules, pairings = variant.rules, variant.program.pairings
        self._rules = rules
        self.results = [Need.NOTHING] * len(rules)
        """How much of each rule's text matters."""
        self.arguments = [[rule.controls.registers.get(at, Need.NOTHING) for at in range(rule.arity)] for rule in rules]
        self.tags = set[str]().union(*(rule.controls.tags for rule in rules), *(pairing.tags for pairing in pairings))
        self.tags.update(*(pin.tags for pin in variant.pins.values()))
        if variant.program.reads_facts and but_facts_of is None:
            self.tags.add("id")
        self.names = {name for pairing in pairings for name in pairing.names}
        self.names |= {pin.text for pin in variant.pins.values() if pin.text is not None}

        self._callers: dict[int, set[CompiledAlternative]] = {}
        self._unsettled = dict.fromkeys(one for rule in rules for one in rule.alternatives() if one.operations)
        for alternative in self._unsettled:
            for call in alternative.calls():
                self._callers.setdefault(call.rule, set()).add(alternative)
        for index, slot in variant.slots.kept.items():
            least = Need.TAGS if rules[index].leads or index in variant.stood_for else Need.NOTHING
            self.results[index] = variant.slots.consulted.get(slot, least)
        if but_facts_of is not None:
            readers = (rule for rule in rules if but_facts_of in rule.consults)
            is_read = any(rule.arity + rule.consults.index(but_facts_of) in rule.controls.texts for rule in readers)
            self.results[but_facts_of] = Need.TEXT if is_read else Need.TAGS
        while self._unsettled:
            self._spread(self._unsettled.popitem()[0])

    def trace(self, alternative: CompiledAlternative) -> tuple[list[Need], list[int]]:
        """For each of an alternative's registers, how much of it matters, and the last operation that reads it."""
        operations = alternative.operations
        arity = self._rules[alternative.rule].arity if alternative.rule != NO_RULE else 0
        needs, last_read = [Need.NOTHING] * (arity + len(operations)), [-1] * (arity + len(operations))
        if operations and alternative.rule != NO_RULE:
            needs[-1], last_read[-1] = self.results[alternative.rule], len(operations)
        for position in reversed(range(len(operations))):
            operation, target = operations[position], arity + position
            if isinstance(operation, CallOp):
                reads = Reads()
                for register, need in zip(operation.arguments, self.arguments[operation.rule], strict=True):
                    reads.add(register, need)
            elif isinstance(operation, RollOp) or (
                isinstance(operation, ComputeOp) and needs[target] > operation.makes_text
            ):
                reads = operation.reads
            else:
                reads = Reads()
            if needs[target] is Need.TAGS and (
                isinstance(operation, RollOp) or (isinstance(operation, ComputeOp) and operation.makes_text)
            ):
                needs[target] = Need.NOTHING  # It has no tags.
            self.tags |= reads.tags
            for register, need in reads.registers.items():
                if need:
                    needs[register], last_read[register] = (
                        max(needs[register], need),
                        max(last_read[register], position),
                    )
        return needs, last_read

    def _spread(self, alternative: CompiledAlternative) -> None:
        needs, _ = self.trace(alternative)
        own = self.arguments[alternative.rule]
        for operation, need in zip(alternative.operations, needs[len(own) :], strict=True):
            if isinstance(operation, CallOp) and need > self.results[operation.rule]:
                self.results[operation.rule] = need
                self._unsettled |= dict.fromkeys(
                    one for one in self._rules[operation.rule].alternatives() if one.operations
                )
        if any(need > known for need, known in zip(needs, own, strict=False)):
            own[:] = map(max, own, needs)
            self._unsettled |= dict.fromkeys(self._callers.get(alternative.rule, ()))
